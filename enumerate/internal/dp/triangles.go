package dp

// A bound on the future. Three dice in a cycle cannot all do well, and for the
// faces that they have left a table says exactly how much slack the third arc
// needs, given that of the other two. It is made without ties, since breaking
// a tie costs no arc a win.

import "slices"

// maxFrontier bounds the entries of all the tables together.
const maxFrontier = 1 << 25

// A frontier is the table for dice a, b and c with arcs ab, bc and ca.
type frontier struct {
	faces  [3]int
	slack  [2]int // the most that ab and bc have
	starts []int  // of each sheet, by faces left
	least  []uint16
}

// A sheet is the part of a frontier for given numbers of faces left.
type sheet struct {
	ab, bc int // the most slack that is told apart
	least  []uint16
}

func (s *sheet) at(ab, bc int) uint16 { return s.least[min(ab, s.ab)*(s.bc+1)+min(bc, s.bc)] }

func (f *frontier) sheet(a, b, c int) sheet {
	start := f.starts[(a*(f.faces[1]+1)+b)*(f.faces[2]+1)+c]
	return sheet{min(a*b, f.slack[0]), min(b*c, f.slack[1]), f.least[start:]}
}

func (f *frontier) entries() (total int) {
	for b := range f.faces[1] + 1 {
		var sides [2]int
		for i := range sides {
			for other := range f.faces[2*i] + 1 {
				sides[i] += min(b*other, f.slack[i]) + 1
			}
		}
		total += sides[0] * sides[1]
	}
	return total
}

func (f *frontier) build(m *meter) error {
	if err := grow(m, &f.least, f.entries()); err != nil {
		return err
	}
	for a := range f.faces[0] + 1 {
		for b := range f.faces[1] + 1 {
			for c := range f.faces[2] + 1 {
				f.starts = append(f.starts, len(f.least))
				f.appendSheet(a, b, c)
			}
			if err := m.ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendSheet tries each die for the lowest of the faces left.
func (f *frontier) appendSheet(a, b, c int) {
	s := f.sheet(a, b, c)
	if a == 0 || b == 0 || c == 0 { // a path can have all its wins
		f.least = f.least[:len(f.least)+(s.ab+1)*(s.bc+1)]
		return
	}
	afterA, afterB, afterC := f.sheet(a-1, b, c), f.sheet(a, b-1, c), f.sheet(a, b, c-1)
	for ab := range s.ab + 1 {
		for bc := range s.bc + 1 {
			least := afterC.at(ab, bc) + uint16(a)
			if ab >= b {
				least = min(least, afterA.at(ab-b, bc))
			}
			if bc >= c {
				least = min(least, afterB.at(ab, bc-c))
			}
			f.least = append(f.least, least)
		}
	}
}

type triangle struct {
	dice, tallies [3]int
	frontier      *frontier
	sheet         sheet // at the current spot
}

type triangles []triangle

// cycles returns the cycles of three tallies of wins, without their frontiers.
func (m *model) cycles() (all triangles) {
	n := len(m.Faces)
	arc := slices.Repeat([]int{-1}, n*n)
	for i, t := range m.tallies {
		if t.kind == wins {
			arc[t.a*n+t.b] = i
		}
	}
	for ab, t := range m.tallies {
		if t.kind != wins || t.b < t.a {
			continue
		}
		for c := t.a + 1; c < n; c++ {
			if bc, ca := arc[t.b*n+c], arc[c*n+t.a]; bc >= 0 && ca >= 0 {
				all = append(all, triangle{dice: [3]int{t.a, t.b, c}, tallies: [3]int{ab, bc, ca}})
			}
		}
	}
	return all
}

// triangles returns the cycles whose frontiers are small enough to build.
func (m *model) triangles(meter *meter) (kept triangles, err error) {
	built := map[[5]int]*frontier{}
	room := int(min(maxFrontier, meter.limit/16))
	for _, t := range m.cycles() {
		f := &frontier{
			faces: [3]int{m.Faces[t.dice[0]], m.Faces[t.dice[1]], m.Faces[t.dice[2]]},
			slack: [2]int{m.tallies[t.tallies[0]].slack, m.tallies[t.tallies[1]].slack},
		}
		key := [5]int{f.faces[0], f.faces[1], f.faces[2], f.slack[0], f.slack[1]}
		if built[key] == nil && f.entries() <= room {
			if err := f.build(meter); err != nil {
				return nil, err
			}
			built[key], room = f, room-len(f.least)
		}
		if t.frontier = built[key]; t.frontier != nil {
			kept = append(kept, t)
		}
	}
	return kept, nil
}

func (ts triangles) clone() triangles { return slices.Clone(ts) }

func (ts triangles) moveTo(s *spot) {
	for i := range ts {
		t := &ts[i]
		t.sheet = t.frontier.sheet(s.left[t.dice[0]], s.left[t.dice[1]], s.left[t.dice[2]])
	}
}

func (t *triangle) spare(row []uint16) int {
	return int(row[t.tallies[2]]) - int(t.sheet.at(int(row[t.tallies[0]]), int(row[t.tallies[1]])))
}

// allow reports whether each triangle, taken alone, can be finished.
func (ts triangles) allow(row []uint16) bool {
	for i := range ts {
		if ts[i].spare(row) < 0 {
			return false
		}
	}
	return true
}
