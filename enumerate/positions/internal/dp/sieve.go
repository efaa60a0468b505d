package dp

// A cell is losing when no move leads to a losing cell. The sieve keeps one bit
// for each line, set once the line holds a losing cell, and the losing cells of
// the few rows that a start can go back. In a row it tests 64 cells at a time
// and jumps over runs that one family covers, so a row of a Wythoff-like game
// costs a few steps whatever its length.

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

const pollSteps = 1 << 16 // steps between looks at the context

// MostLosing returns an upper bound on the number of losing cells.
func (b *Board) MostLosing() float64 {
	most := b.rows() * float64(b.mostInRow())
	for _, f := range b.families {
		if !f.step.inRow() && slices.Contains(f.starts, f.step) {
			most = min(most, f.lines) // a ray joins any two cells of a line, so only one loses
		}
	}
	return most
}

// mostInRow bounds the losing cells of one row.
func (b *Board) mostInRow() int {
	most := b.corner[last]/(b.most+1) + 1
	for _, f := range b.families {
		if f.step.inRow() {
			most = min(most, f.step[last])
		}
	}
	return most
}

// Cost estimates the memory and the steps that Losing needs.
func (b *Board) Cost() (bytes, steps float64) {
	starts, back := b.starts(), 0.0
	for _, s := range starts {
		back = max(back, (float64(s[0])*float64(b.corner[1]+1)+float64(s[1]))*float64(b.corner[2]+1)+float64(s[2]))
	}
	bytes = float64(b.width())/4 + float64(len(starts))*moveBytes
	if back > 0 {
		bytes += (back+1)*32 + 8*min((back+1)*float64(b.mostInRow()), b.MostLosing())
	}
	steps = (b.rows() + b.MostLosing()) * float64(len(starts)+1)
	for _, f := range b.families {
		if !f.step.inRow() {
			bytes += f.lines / 7.8
		} else if b.mostInRow() > 1 {
			steps += b.MostLosing() * float64(b.width()) / float64(max(64, f.step[last]))
		}
	}
	return bytes, steps
}

// A reach is a start that leaves its row.
type reach struct {
	Cell
	back int // rows
}

// A crossing is a family that crosses rows, during a sweep.
type crossing struct {
	*family
	reaches []reach
	covered bitset
	words   []uint64 // the first level of covered
	at      int      // the line through the first cell of this row
}

type sieve struct {
	*Board
	crossings []crossing
	leaps     []reach
	rowLeaps  []int
	rowRays   []int
	smallest  []Cell    // for misère play, the moves that every move contains
	recent    [][]int32 // a ring of the losing cells of the last rows
	now       int       // the place of this row in the ring
	marked    marks     // cells of this row that leaps and rays along it cover
	perRow    int
	steps     int
}

// Losing calls yield with each losing cell in lexicographic order, until it returns false.
func (b *Board) Losing(ctx context.Context, yield func(Cell) bool) error {
	bytes, steps := b.Cost()
	if err := b.afford("the search for losing positions", bytes, steps); err != nil {
		return err
	}
	s := b.newSieve()
	var row Cell
	for r, rows := 0, int(b.rows()); r < rows; r++ {
		row[last] = b.corner[last]
		s.enter(&row)
		found := 0
		for y := s.first(&row); found < s.perRow; y += b.most + 1 {
			if y = s.next(y); y >= b.width() {
				break
			}
			if row[last] = y; !yield(row) {
				return nil
			}
			found++
			s.lose(y, found < s.perRow)
			if s.due(r, y) && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		if s.steps++; s.due(r, 0) && ctx.Err() != nil {
			return ctx.Err()
		}
		b.advance(&row)
	}
	return nil
}

// due reports whether it is time to look at the context, and then tells how
// far the sweep has come: to cell y of row r.
func (s *sieve) due(r, y int) bool {
	if s.steps < 0 {
		return false
	}
	s.steps = -pollSteps
	if s.rows() == 1 {
		s.limits.Progress(int64(y), int64(s.width()))
	} else {
		s.limits.Progress(int64(r), int64(s.rows()))
	}
	return true
}

func (b *Board) newSieve() *sieve {
	s := &sieve{Board: b, perRow: b.mostInRow(), marked: marks{words: make([]uint64, b.width()/64+2)}}
	back := 0
	reachOf := func(c Cell) reach {
		back = max(back, b.row(c))
		return reach{c, b.row(c)}
	}
	for _, leap := range b.leaps {
		if leap.inRow() {
			s.rowLeaps = append(s.rowLeaps, leap[last])
		} else {
			s.leaps = append(s.leaps, reachOf(leap))
		}
	}
	for _, f := range b.families {
		if f.step.inRow() {
			s.rowRays = append(s.rowRays, f.step[last])
			continue
		}
		c := crossing{family: f, covered: newBitset(int(f.lines))}
		c.words = c.covered[0]
		for _, start := range f.starts {
			c.reaches = append(c.reaches, reachOf(start))
		}
		s.crossings = append(s.crossings, c)
	}
	if s.recent = make([][]int32, back+1); b.misere {
		if s.smallest = b.starts(); b.most > 0 {
			s.smallest = append(s.smallest, Cell{last: 1})
		}
	}
	return s
}

// enter begins a row: it covers the cells that reach a losing cell of an earlier row.
func (s *sieve) enter(row *Cell) {
	if s.now++; s.now == len(s.recent) {
		s.now = 0
	}
	s.recent[s.now] = s.recent[s.now][:0]
	s.marked.reset()
	for i := range s.leaps {
		leap := &s.leaps[i]
		for _, y := range s.behind(row, leap) {
			if to := int(y) + leap.Cell[last]; to < s.width() {
				s.marked.set(to)
			}
		}
	}
	for i := range s.crossings {
		c := &s.crossings[i]
		c.at = c.line(row)
		for j := range c.reaches {
			start := &c.reaches[j]
			for _, y := range s.behind(row, start) {
				if to := int(y) + start.Cell[last]; to < s.width() {
					c.covered.set(c.at + to)
				}
			}
		}
	}
}

// behind returns the losing cells of the row that a start leads to.
func (s *sieve) behind(row *Cell, start *reach) []int32 {
	s.steps++
	if row[0] < start.Cell[0] || row[1] < start.Cell[1] || row[2] < start.Cell[2] {
		return nil
	}
	i := s.now - start.back
	if i < 0 {
		i += len(s.recent)
	}
	s.steps += len(s.recent[i])
	return s.recent[i]
}

// first returns the first cell of a row that may lose. In misère play the cells
// without a move win, and they come before all others.
func (s *sieve) first(row *Cell) int {
	if !s.misere {
		return 0
	}
	y := math.MaxInt32
	for _, move := range s.smallest {
		if move.fits(*row) {
			y = min(y, move[last])
		}
	}
	return y
}

// next returns the first cell from y on that nothing covers, or a place past the row's end.
func (s *sieve) next(y int) int {
	for width := s.width(); y < width; s.steps++ {
		covered := window(s.marked.words, y)
		for i := range s.crossings {
			covered |= window(s.crossings[i].words, s.crossings[i].at+y)
		}
		if covered != allSet {
			return y + bits.TrailingZeros64(^covered)
		}
		y += 64
		for i := 0; i < len(s.crossings) && y < width; i++ {
			c := &s.crossings[i]
			y = c.covered.nextClear(c.at+y) - c.at
		}
	}
	return y
}

// lose records a losing cell, and covers the rest of its row if more may follow.
func (s *sieve) lose(y int, more bool) {
	if len(s.recent) > 1 {
		s.recent[s.now] = append(s.recent[s.now], int32(y))
	}
	if !more {
		return
	}
	for _, leap := range s.rowLeaps {
		if y+leap < s.width() {
			s.marked.set(y + leap)
		}
	}
	for _, step := range s.rowRays {
		s.marked.comb(y+step, step, s.width())
		s.steps += s.width() / max(64, step)
	}
	s.steps += 1 + len(s.rowLeaps)
}
