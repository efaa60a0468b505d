// Package anneal looks for one set of dice by local search. It can find a set
// but never show that there is none.
package anneal

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
)

// Check returns nil if the engine applies to p, and otherwise says why not.
func Check(p *problem.Problem) error {
	if !p.Roomy() || p.Balanced || slices.ContainsFunc(p.Arcs, func(a problem.Arc) bool { return a.Even }) {
		return errors.New("annealing needs a wide range of values, and no sums, rolls, fixed dice, balance or even arcs")
	}
	return nil
}

// Bytes estimates the memory of one Run.
func Bytes(p *problem.Problem) float64 {
	n := float64(len(p.Faces))
	return 16*n*n + 32*float64(p.TotalFaces())
}

// Run searches on one core until it finds a set, ctx ends, or it has done that
// much work, when it returns nil, nil. A unit of effort is about a nanosecond,
// and 0 means no limit. The result depends only on p, seed and effort. If report
// is not nil, it is told each new lowest number of wins missing over all arcs.
func Run(ctx context.Context, p *problem.Problem, seed uint64, effort int64, report func(shortfall int)) (dice.Set, error) {
	if err := Check(p); err != nil {
		return nil, err
	}
	r := rand.New(rand.NewPCG(seed, 0))
	w := newWord(p, r)
	for spent, least := int64(0), math.MaxInt; effort == 0 || spent < effort; spent += w.step(r) {
		if w.shortfall < least {
			if least = w.shortfall; report != nil {
				report(least)
			}
		}
		if w.shortfall == 0 {
			return w.set(p), nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
