package search

// The first step of a count, which uses the symmetry of the question.
//
// Rank the candidates, and let the root's orbit have k dice. Among the sets in
// which the lowest rank on the orbit appears m times, symmetry puts it on the
// root in m out of k. So only sets with it on the root are counted, each k/m
// times. Candidates are ranked by their sums, because few stronger dice lose to
// a weak root, which leaves small domains.

import (
	"cmp"
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/exhaust/exhaust/internal/problem"
)

// maxTwins is the most dice that may equal the root. Each choice of them is a
// search of its own, so with more the symmetry is not worth using.
const maxTwins = 4

// A component is dice that no link joins to any others.
type component struct {
	dice   []int
	root   int
	orbit  []int   // the other dice in the root's orbit, if symmetry is used
	twins  []int   // those of them that may equal the root
	ranked []int32 // the root's pool, lowest rank first
}

func (t *Table) planCount(g *problem.Group) {
	all := make([]int, len(t.pools))
	for die := range all {
		all[die] = die
	}
	orbits := make([][]int, len(all))
	for die := range orbits {
		if orbits[die] == nil {
			orbit := g.Orbit(die)
			for _, other := range orbit {
				orbits[other] = orbit
			}
		}
	}
	ranked := map[*pool][]int32{}
	for _, s := range t.split(all, -1) {
		c := t.newComponent(s.dice, orbits)
		if p := t.pools[c.root]; ranked[p] == nil {
			ranked[p] = rank(p)
		}
		c.ranked = ranked[t.pools[c.root]]
		t.components = append(t.components, c)
	}
	slices.SortStableFunc(t.components, func(a, b component) int {
		return cmp.Or(len(b.dice)-len(a.dice), len(b.ranked)-len(a.ranked))
	})
}

// newComponent takes as root the free die with most arcs, and then most symmetry.
func (t *Table) newComponent(dice []int, orbits [][]int) component {
	inside := make([]bool, len(orbits))
	for _, die := range dice {
		inside[die] = true
	}
	best, bestScore := component{dice: dice, root: dice[0]}, -1
	for _, root := range dice {
		if t.p.Fixed[root] != nil || root != orbits[root][slices.IndexFunc(orbits[root], func(die int) bool { return inside[die] })] {
			continue
		}
		c, arcs := component{dice: dice, root: root}, 0
		differs := make([]bool, len(orbits))
		for _, l := range t.links[root] {
			if differs[l.die] = l.apart || l.outcome != even; l.outcome != unplayed {
				arcs++
			}
		}
		// A symmetry that keeps the root in its component keeps the component.
		for _, die := range orbits[root] {
			if inside[die] && die != root {
				if c.orbit = append(c.orbit, die); !differs[die] {
					c.twins = append(c.twins, die)
				}
			}
		}
		if len(c.twins) > maxTwins {
			c.orbit, c.twins = nil, nil
		}
		if score := arcs*len(orbits) + len(c.orbit); score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

// rank returns a pool's candidates in the order of their sums.
func rank(p *pool) []int32 {
	sums := make([]int, p.size)
	for id := range sums {
		sums[id] = sumOf(p.die(id))
	}
	low := slices.Min(sums)
	// Sums that lie far apart share buckets, for any order is a valid ranking.
	scale := (slices.Max(sums)-low)/p.size + 1
	starts, ranked := make([]int32, p.size+1), make([]int32, p.size)
	for _, sum := range sums {
		starts[(sum-low)/scale+1]++
	}
	for i := range p.size {
		starts[i+1] += starts[i]
	}
	for id, sum := range sums {
		next := &starts[(sum-low)/scale]
		ranked[*next] = int32(id)
		*next++
	}
	return ranked
}

// Count returns one part's share of the labelled sets.
func (t *Table) Count(ctx context.Context, part int) (*big.Int, error) {
	if t.start == nil {
		return new(big.Int), ctx.Err()
	}
	w := t.worker(ctx)
	var total number
	for w.chance = t.chances.low; w.chance <= t.chances.high && !w.spend(1); w.chance++ {
		w.eachRoot(&t.components[0], part, t.parts, func(id int, count func() number) {
			w.mean = t.meanAt(t.components[0].root, id)
			if n := count(); !n.isZero() {
				total = total.plus(n.times(w.countOthers()))
			}
		})
	}
	if err := w.release(); err != nil {
		return nil, err
	}
	return new(big.Int).Set(total.big()), nil
}

// countOthers counts the sets on all components but the first.
func (w *worker) countOthers() number {
	product := number{small: 1}
	if len(w.components) == 1 {
		return product
	}
	return w.others.get(w, func() number {
		for i := 1; i < len(w.components) && !product.isZero(); i++ {
			c := &w.components[i]
			var total number
			w.eachRoot(c, 0, 1, func(id int, count func() number) {
				if w.meanAt(c.root, id) == w.mean {
					total = total.plus(count())
				}
			})
			product = product.times(total)
		}
		return product
	})
}

// eachRoot visits the root's candidates of rank first, first+step and so on,
// each with a function that counts the sets in which it has the lowest rank.
func (w *worker) eachRoot(c *component, first, step int, visit func(id int, count func() number)) {
	defer w.undo(w.mark())
	var higher row
	if c.orbit != nil {
		higher = w.scratch(c.root)
		higher.setFirst(len(c.ranked))
	}
	id, passed := 0, 0
	count := func() number { return w.countRoot(c, id, higher) }
	for r := first; r < len(c.ranked) && !w.spend(64); r += step {
		for ; higher != nil && passed <= r; passed++ {
			higher.remove(int(c.ranked[passed]))
		}
		if id = int(c.ranked[r]); w.slots[c.root].domain.has(id) {
			visit(id, count)
		}
	}
}

func (w *worker) countRoot(c *component, id int, higher row) number {
	faces := w.faces(c.root, id)
	if !w.gaps.admits(faces) {
		return number{}
	}
	defer w.undo(w.mark())
	if !w.place(c.root, id) || !w.restrictToMean(c.dice) {
		return number{}
	}
	w.gaps.add(faces)
	defer w.gaps.remove(faces)
	var byTwins [maxTwins + 1]number
	for chosen := range uint(1) << len(c.twins) {
		m, ok := w.mark(), true
		for _, die := range c.orbit {
			if i := slices.Index(c.twins, die); i >= 0 && chosen>>i&1 == 1 {
				ok = ok && w.restrictToIDs(die, id, id+1)
			} else {
				ok = ok && w.restrict(die, w.scratch(die), higher)
			}
		}
		if n := &byTwins[bits.OnesCount(chosen)]; ok {
			*n = n.plus(w.countAll(w.restOf(c)))
		}
		w.undo(m)
	}
	var total number
	for twins, n := range byTwins[:len(c.twins)+1] {
		total = total.plus(n.times(number{small: uint64(len(c.orbit) + 1)}).over(uint64(twins + 1)))
	}
	return total
}
