package search

// The state of one search, and the steps that counting and listing share.

import (
	"context"
	"slices"
)

// pollWork is about how many nanoseconds pass between looks at the context.
const pollWork = 1 << 16

// A slot is what is known of one die.
type slot struct {
	*index
	domain  row // never changed once another step may refer to it
	size    int // of the domain
	placed  bool
	settled bool // the linked dice have been narrowed to this domain
}

// A worker searches one part at a time. Once err is set its results mean nothing.
type worker struct {
	*Table
	setting
	ctx  context.Context
	err  error
	work int

	slots   []slot // by die
	trail   []saved
	gaps    gaps
	offsets []int
	shapes  shapes

	words   stack[uint64]
	bytes   stack[byte]
	ids     stack[int32]
	rows    stack[rows]
	indexes stack[index]
	numbers stack[number]
}

type saved struct {
	die  int
	slot slot
}

// A stack hands out uncleared memory, which is freed by lowering top.
type stack[T uint64 | byte | int32 | rows | index | number] struct {
	items []T
	top   int
}

func (s *stack[T]) take(n int) []T {
	if s.top += n; s.top > len(s.items) {
		s.items = make([]T, s.top+s.top/2) // what was handed out stays where it is
	}
	return s.items[s.top-n : s.top : s.top]
}

func (t *Table) worker(ctx context.Context) *worker {
	w, ok := t.workers.Get().(*worker)
	if !ok {
		w = &worker{Table: t}
		if t.gapless {
			w.gaps = newGaps(t.p)
		}
	}
	w.ctx, w.err, w.setting = ctx, ctx.Err(), setting{}
	w.slots = append(w.slots[:0], t.start...)
	return w
}

// release ends a worker's part, all of whose steps must have been undone.
func (w *worker) release() error {
	err := w.err
	w.ctx = nil
	w.workers.Put(w)
	return err
}

// spend accounts for some work, and reports whether the search must stop.
func (w *worker) spend(work int) bool {
	if w.work += work; w.work > pollWork {
		w.poll()
	}
	return w.err != nil
}

func (w *worker) poll() { w.work, w.err = 0, w.ctx.Err() }

// A mark is a state to go back to.
type mark struct{ trail, words, bytes, ids, rows, indexes int }

func (w *worker) mark() mark {
	return mark{len(w.trail), w.words.top, w.bytes.top, w.ids.top, w.rows.top, w.indexes.top}
}

func (w *worker) save(die int) { w.trail = append(w.trail, saved{die, w.slots[die]}) }

func (w *worker) undo(m mark) {
	for i := len(w.trail) - 1; i >= m.trail; i-- {
		w.slots[w.trail[i].die] = w.trail[i].slot
	}
	w.trail = w.trail[:m.trail]
	w.words.top, w.bytes.top, w.ids.top, w.rows.top, w.indexes.top = m.words, m.bytes, m.ids, m.rows, m.indexes
}

// scratch returns an uncleared row as long as a die's domain.
func (w *worker) scratch(die int) row { return w.words.take(len(w.slots[die].domain)) }

// restrict intersects a die's domain with r, and reports whether any candidate
// is left. The new domain is made in dst, which may be r.
func (w *worker) restrict(die int, dst, r row) bool {
	s := &w.slots[die]
	w.work += len(dst)
	size := intersect(dst, s.domain, r)
	if 0 < size && size < s.size {
		w.save(die)
		s.domain, s.size, s.settled = dst, size, false
	}
	return size > 0
}

// restrictToIDs keeps the candidates of a die from low up to but not including
// high, as its pool numbers them.
func (w *worker) restrictToIDs(die, low, high int) bool {
	r, ids := w.scratch(die), w.slots[die].ids
	from, _ := slices.BinarySearch(ids, int32(low))
	to, _ := slices.BinarySearch(ids, int32(high))
	r.setFirst(to)
	r.removeFirst(from)
	return w.restrict(die, r, r)
}

// restrictToMean keeps the candidates with the common mean, if there is one.
// The dice must not have been renumbered.
func (w *worker) restrictToMean(dice []int) bool {
	if !w.byMean {
		return true
	}
	for _, die := range dice {
		if w.slots[die].placed {
			continue
		}
		r, ids := w.scratch(die), w.pools[die].byMean[w.mean]
		clear(r)
		for _, id := range ids {
			r.add(int(id))
		}
		if w.spend(len(ids)) || !w.restrict(die, r, r) {
			return false
		}
	}
	return true
}

// meanAt returns the mean that a die's candidate makes the common one.
func (t *Table) meanAt(die, id int) mean {
	if !t.byMean {
		return mean{}
	}
	return meanOf(sumOf(t.pools[die].die(id)), t.pools[die].faces)
}

// faces returns the faces of a die's candidate x.
func (w *worker) faces(die, x int) []int {
	s := &w.slots[die]
	return s.pool.die(int(s.ids[x]))
}

// place gives a die its candidate x, and reports whether every linked die still
// has a candidate.
func (w *worker) place(die, x int) bool {
	w.save(die)
	w.slots[die].placed = true
	for i, l := range w.links[die] {
		if !w.slots[l.die].placed {
			if dst := w.scratch(l.die); !w.restrict(l.die, dst, w.row(die, i, x, dst)) {
				return false
			}
		}
	}
	return true
}

// prepare narrows and renumbers dice that are about to be searched, and reports
// whether each still has a candidate.
func (w *worker) prepare(dice []int) bool {
	if !w.stored(dice) {
		w.renumber(dice)
	}
	if !w.narrow(dice) {
		return false
	}
	if len(dice) > 2 { // two dice use each row only once
		w.renumber(dice)
	}
	return true
}

// narrow drops candidates that have no partner in some linked domain, working
// from the smallest domains. It stops following a domain that barely shrinks,
// since placing the dice would find the rest anyway.
func (w *worker) narrow(dice []int) bool {
	for !w.spend(len(dice)) {
		next := -1
		for _, die := range dice {
			if s := &w.slots[die]; !s.settled && (next < 0 || s.size < w.slots[next].size) {
				next = die
			}
		}
		if next < 0 {
			return true
		}
		w.save(next)
		w.slots[next].settled = true
		for i, l := range w.links[next] {
			if to := &w.slots[l.die]; !to.placed && l.outcome != unplayed {
				size, settled, top := to.size, to.settled, w.words.top
				if r := w.supported(next, i); !w.restrict(l.die, r, r) {
					return false
				}
				if to.size == size {
					w.words.top = top
				}
				to.settled = settled && 8*to.size > 7*size
			}
		}
	}
	return false
}

// supported returns the candidates along a die's link i that go with some
// candidate in its domain.
func (w *worker) supported(die, i int) row {
	l := &w.links[die][i]
	from, to := &w.slots[die], &w.slots[l.die]
	found := w.scratch(l.die)
	clear(found)
	top := w.words.top
	defer func() { w.words.top = top }()
	if from.size*len(to.domain) > 2*to.size*len(from.domain) {
		scratch := w.scratch(die)
		for y := range to.domain.ones() {
			if w.spend(len(scratch)) {
				break
			}
			if intersect(scratch, from.domain, w.row(l.die, l.back, y, scratch)) > 0 {
				found.add(y)
			}
		}
		return found
	}
	if matrix := w.matrix(die, i); matrix != nil {
		unite(found, matrix, from.domain)
		w.spend(from.size * len(found))
		return found
	}
	scratch := w.scratch(l.die)
	for x := range from.domain.ones() {
		if unite(found, w.row(die, i, x, scratch), row{1}); w.err != nil {
			break
		}
	}
	return found
}
