package dp

import (
	"cmp"
	"context"
	"slices"
)

// Allows reports whether one move leads from one cell of the board to another.
func (b *Board) Allows(from, to Cell) bool {
	if !to.fits(from) {
		return false
	}
	move := from.plus(-1, to)
	if move.inRow() && 0 < move[last] && move[last] <= b.most || slices.Contains(b.leaps, move) {
		return true
	}
	for _, f := range b.families {
		for _, start := range f.starts {
			if rest := move.plus(-1, start); start.fits(move) && rest.plus(-rest.times(f.step), f.step) == (Cell{}) {
				return true
			}
		}
	}
	return false
}

// An Index holds the losing cells of a board, sorted by line, so that the
// winning moves from any cell are found without another sweep.
type Index struct {
	*Board
	losing []int     // places on the board, in order
	byLine [][]entry // for each family
}

// An entry is a losing cell, and the first cell of its line.
type entry struct{ foot, place int }

// IndexBytes estimates the memory that an Index needs.
func (b *Board) IndexBytes() float64 {
	return b.MostLosing() * float64(16+32*len(b.families))
}

// Index sweeps the board and keeps its losing cells.
func (b *Board) Index(ctx context.Context) (*Index, error) {
	x := &Index{Board: b, byLine: make([][]entry, len(b.families))}
	err := b.Losing(ctx, func(c Cell) bool {
		x.losing = append(x.losing, b.place(c))
		for i, f := range b.families {
			x.byLine[i] = append(x.byLine[i], entry{b.foot(c, f), b.place(c)})
		}
		return true
	})
	for _, entries := range x.byLine {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		slices.SortFunc(entries, func(d, e entry) int { return d.foot - e.foot })
	}
	return x, err
}

func (b *Board) place(c Cell) int { return b.row(c)*b.width() + c[last] }

func (b *Board) cellAt(place int) (c Cell) {
	for i := last; i >= 0; i-- {
		place, c[i] = place/(b.corner[i]+1), place%(b.corner[i]+1)
	}
	return c
}

func (b *Board) foot(c Cell, f *family) int { return b.place(c.plus(-c.times(f.step), f.step)) }

// Corner returns the last cell of the board.
func (b *Board) Corner() Cell { return b.corner }

// Holds reports whether c is on the board.
func (b *Board) Holds(c Cell) bool { return c.fits(b.corner) }

// Solve reports whether c loses, and returns the losing cells that its moves
// lead to, in no order and perhaps more than once.
func (x *Index) Solve(c Cell) (loses bool, targets []Cell) {
	at, loses := slices.BinarySearch(x.losing, x.place(c))
	for at--; at >= 0 && x.losing[at] >= x.place(c)-min(x.most, c[last]); at-- {
		targets = append(targets, x.cellAt(x.losing[at]))
	}
	for _, leap := range x.leaps {
		if to := c.plus(-1, leap); leap.fits(c) {
			if _, ok := slices.BinarySearch(x.losing, x.place(to)); ok {
				targets = append(targets, to)
			}
		}
	}
	for i, f := range x.families {
		for _, start := range f.starts {
			if !start.fits(c) {
				continue
			}
			top, entries := c.plus(-1, start), x.byLine[i]
			foot := x.foot(top, f)
			at, _ := slices.BinarySearchFunc(entries, foot, func(e entry, foot int) int { return e.foot - foot })
			for ; at < len(entries) && entries[at].foot == foot; at++ {
				if entries[at].place <= x.place(top) {
					targets = append(targets, x.cellAt(entries[at].place))
				}
			}
		}
	}
	return loses, targets
}
