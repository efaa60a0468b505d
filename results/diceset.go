package results

import (
	"bufio"
	"fmt"
	"io"

	"github.com/exhaust/exhaust/puzzle/dice"
)

// A DiceSet is named dice together with how they play against each other.
type DiceSet struct {
	Names []string
	Dice  dice.Set
	// Wins[i][j] and Ties[i][j] count the face pairs that die i wins against
	// die j, and those that tie.
	Wins, Ties [][]int
	// Arcs are the pairs that were asked about.
	Arcs []dice.Arc
}

// WriteText writes the dice, then each arc's wins and chance.
func (s *DiceSet) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, die := range s.Dice {
		fmt.Fprintf(out, "%s:", s.Names[i])
		for _, face := range die {
			fmt.Fprintf(out, " %d", face)
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
	for _, arc := range s.Arcs {
		verb, wins, pairs := "beats", s.Wins[arc.From][arc.To], len(s.Dice[arc.From])*len(s.Dice[arc.To])
		if arc.Even {
			verb = "is even with"
		}
		fmt.Fprintf(out, "%s %s %s  %d/%d  %.1f%%\n", s.Names[arc.From], verb, s.Names[arc.To], wins, pairs, 100*float64(wins)/float64(pairs))
	}
	return out.Flush()
}
