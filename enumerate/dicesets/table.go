package dicesets

import (
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify"
)

// tabulate plays every two dice of a set, whose faces must be ascending.
func tabulate(names []string, set dice.Set, arcs []dice.Arc) *results.DiceSet {
	s := &results.DiceSet{Names: names, Dice: set, Arcs: arcs}
	for _, a := range set {
		row := make([]int, len(set))
		for j, b := range set {
			row[j] = verify.Wins(a, b)
		}
		s.Wins, s.Ties = append(s.Wins, row), append(s.Ties, make([]int, len(set)))
	}
	for i, row := range s.Ties {
		for j := range row {
			row[j] = len(set[i])*len(set[j]) - s.Wins[i][j] - s.Wins[j][i]
		}
	}
	return s
}
