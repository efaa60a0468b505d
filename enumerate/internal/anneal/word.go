package anneal

import (
	"math/rand/v2"

	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
)

// A word lists the owners of the faces, lowest face first.
type word struct {
	n         int
	owner     []int
	gain      []int // n by n: what the arc of a and b gains when a passes above b
	slack     []int // n by n: the wins that the arc has to spare
	shortfall int
}

func newWord(p *problem.Problem, r *rand.Rand) *word {
	n := len(p.Faces)
	w := &word{n: n, gain: make([]int, n*n), slack: make([]int, n*n)}
	for round := 0; len(w.owner) < p.TotalFaces(); round++ {
		for _, a := range r.Perm(n) {
			if round < p.Faces[a] {
				w.owner = append(w.owner, a)
			}
		}
	}
	wins, seen := make([]int, n*n), make([]int, n)
	for _, a := range w.owner {
		for b, below := range seen {
			wins[a*n+b] += below
		}
		seen[a]++
	}
	for _, arc := range p.Arcs {
		ab, ba := arc.From*n+arc.To, arc.To*n+arc.From
		slack := wins[ab] - max(arc.Need, p.Pairs(arc)/2+1)
		w.gain[ab], w.gain[ba], w.slack[ab], w.slack[ba] = 1, -1, slack, slack
		w.shortfall += max(-slack, 0)
	}
	return w
}

// step carries a random face up or down until an arc that it would break stops it.
func (w *word) step(r *rand.Rand) (work int64) {
	i, way := r.IntN(len(w.owner)), 2*r.IntN(2)-1
	for a := w.owner[i]; i+way >= 0 && i+way < len(w.owner) && w.shortfall > 0; i += way {
		b := w.owner[i+way]
		before := w.slack[a*w.n+b]
		after := before + way*w.gain[a*w.n+b]
		rise := max(-after, 0) - max(-before, 0)
		if rise > 0 && r.IntN(150) > 0 {
			break
		}
		w.slack[a*w.n+b], w.slack[b*w.n+a], w.owner[i], w.owner[i+way] = after, after, b, a
		w.shortfall += rise
		work += 4
	}
	return work + 30
}

func (w *word) set(p *problem.Problem) dice.Set {
	set, value := make(dice.Set, w.n), p.Low
	for i, a := range w.owner {
		if i > 0 && (a != w.owner[i-1] || p.Ties == problem.AllDifferent) {
			value++
		}
		set[a] = append(set[a], value)
	}
	return set
}
