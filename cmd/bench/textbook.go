package main

// The formula that one writes first: a variable for the order of each pair of
// faces on different dice, sorted faces, no cycle of three faces, and a plain
// cardinality constraint for each arc. It breaks no symmetry of the graph.

import (
	"fmt"

	"github.com/exhaust/exhaust/puzzle/dice"
)

type textbook struct {
	vars, wins int
	clauses    [][]int
	arcs       [][]int // at least wins of each of these hold
}

func newTextbook(g dice.Graph, faces, wins int) *textbook {
	t, total := &textbook{wins: wins}, g.Order()*faces
	above := make([][]int, total)
	for x := range total {
		above[x] = make([]int, total)
		for y := range x / faces * faces {
			t.vars++
			above[x][y], above[y][x] = t.vars, -t.vars
		}
	}
	for x := range total {
		for y := range total {
			if above[x][y] != 0 && x%faces > 0 {
				t.clauses = append(t.clauses, []int{-above[x-1][y], above[x][y]})
			}
			for z := 0; y < x && above[x][y] != 0 && z < y/faces*faces; z++ {
				a, b, c := above[x][y], above[y][z], above[z][x]
				t.clauses = append(t.clauses, []int{a, b, c}, []int{-a, -b, -c})
			}
		}
	}
	for _, arc := range g.Arcs() {
		var pairs []int
		for i := range faces {
			pairs = append(pairs, above[arc.From*faces+i][arc.To*faces:][:faces]...)
		}
		t.arcs = append(t.arcs, pairs)
	}
	return t
}

func (t *textbook) opb() []byte {
	text := fmt.Appendf(nil, "* #variable= %d #constraint= %d\n", t.vars, len(t.clauses)+len(t.arcs))
	for i, lits := range append(t.clauses, t.arcs...) {
		bound := 1
		if i >= len(t.clauses) {
			bound = t.wins
		}
		for _, l := range lits {
			if l < 0 {
				text, bound = fmt.Appendf(text, "-1 x%d ", -l), bound-1
			} else {
				text = fmt.Appendf(text, "+1 x%d ", l)
			}
		}
		text = fmt.Appendf(text, ">= %d ;\n", bound)
	}
	return text
}

func (t *textbook) dimacs() []byte {
	for _, pairs := range t.arcs {
		t.clauses = append(t.clauses, []int{t.totalise(pairs)[t.wins-1]})
	}
	text := fmt.Appendf(nil, "p cnf %d %d\n", t.vars, len(t.clauses))
	for _, clause := range t.clauses {
		for _, l := range clause {
			text = fmt.Appendf(text, "%d ", l)
		}
		text = append(text, "0\n"...)
	}
	return text
}

// totalise returns literals of which number i implies that more than i of lits
// hold: the totaliser of Bailleux and Boufkhad.
func (t *textbook) totalise(lits []int) []int {
	if len(lits) == 1 {
		return lits
	}
	left, right := t.totalise(lits[:len(lits)/2]), t.totalise(lits[len(lits)/2:])
	sum := make([]int, min(len(lits), t.wins))
	for i := range sum {
		t.vars++
		sum[i] = t.vars
	}
	for i := 0; i <= len(left); i++ {
		for j := 0; j <= len(right) && i+j < len(sum); j++ {
			clause := append([]int{-sum[i+j]}, left[i:min(i+1, len(left))]...)
			t.clauses = append(t.clauses, append(clause, right[j:min(j+1, len(right))]...))
		}
	}
	return sum
}
