package problem

import (
	"maps"
	"slices"

	"github.com/exhaust/exhaust/puzzle/dice"
)

// FirstDice returns what a normalised question demands of its first n dice.
// They meet it in any solution, so if it has none, the question has none.
func FirstDice(q dice.Question, n int) (dice.Question, error) {
	names := q.Graph.Names()[:n]
	arcs := slices.DeleteFunc(q.Graph.Arcs(), func(a dice.Arc) bool { return max(a.From, a.To) >= n })
	q.Faces, q.Fix = q.Faces[:n], maps.Clone(q.Fix)
	maps.DeleteFunc(q.Fix, func(name string, _ dice.Die) bool { return !slices.Contains(names, name) })
	var err error
	q.Graph, err = dice.NewGraph(n, arcs, names...)
	return q, err
}

// WithFaces returns q with the given number of faces on each die that is not fixed.
func WithFaces(q dice.Question, faces int) dice.Question {
	q.Faces = nil
	for _, name := range q.Graph.Names() {
		if fixed := q.Fix[name]; fixed != nil {
			q.Faces = append(q.Faces, len(fixed))
		} else {
			q.Faces = append(q.Faces, faces)
		}
	}
	return q
}

// LowestTop returns the lowest top value that the fixed dice of a normalised
// question leave possible.
func LowestTop(q dice.Question) int {
	top := 1
	for _, die := range q.Fix {
		top = max(top, die[len(die)-1])
	}
	return top
}
