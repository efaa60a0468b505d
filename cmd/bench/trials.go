package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/exhaust/exhaust/puzzle/dice"
)

// randomTrials draws whole sets on 1..top until one meets the graph by majority.
func randomTrials(graph string, faces, top int) contender {
	return contender{name: "random trials, in Go", run: func(ctx context.Context, seed int) error {
		g, err := dice.ParseGraph(graph)
		if err != nil {
			return err
		}
		r, arcs, all := rand.New(rand.NewPCG(uint64(seed), 0)), g.Arcs(), make([]int, g.Order()*faces)
		fails := func(arc dice.Arc) bool {
			wins := 0
			for _, x := range all[arc.From*faces:][:faces] {
				for _, y := range all[arc.To*faces:][:faces] {
					if x > y {
						wins++
					}
				}
			}
			return 2*wins <= faces*faces
		}
		for ctx.Err() == nil {
			for i := range all {
				all[i] = 1 + r.IntN(top)
			}
			if !slices.ContainsFunc(arcs, fails) {
				break
			}
		}
		return ctx.Err()
	}}
}
