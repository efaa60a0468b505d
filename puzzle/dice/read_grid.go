package dice

import (
	"errors"
	"fmt"
	"slices"

	"github.com/exhaust/exhaust/internal/textio"
)

// This file looks for numbers that are not faces: row numbers and totals. It
// also tells dice in rows from dice in columns, since most people sort faces.

type orientation int

const (
	eitherWay orientation = iota
	byRows
	byColumns
)

var errOrientation = errors.New(`the dice may be the rows or the columns; start each row with a name, as in "A: 2 2 4", or head each column with one, as in "Die A,Die B,Die C"`)

func monotone(faces Die) bool {
	return slices.IsSorted(faces) || slices.IsSortedFunc(faces, func(a, b int) int { return b - a })
}

func allMonotone(rows Set) bool {
	return !slices.ContainsFunc(rows, func(row Die) bool { return !monotone(row) })
}

// transpose returns the columns of a rectangle, or nil if the rows differ in length.
func transpose(rows Set) Set {
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row Die) bool { return len(row) != len(rows[0]) }) {
		return nil
	}
	columns := make(Set, len(rows[0]))
	for _, row := range rows {
		for j, face := range row {
			columns[j] = append(columns[j], face)
		}
	}
	return columns
}

// guessOrientation goes by which way the numbers are sorted, and then by shape.
func guessOrientation(rows Set) orientation {
	columns := transpose(rows)
	tall := len(rows) > len(columns)
	switch {
	case columns == nil, len(rows) < 3, allMonotone(rows) && (len(columns) > 2 || !allMonotone(columns)):
		return byRows
	case allMonotone(columns) && len(rows) >= len(columns):
		return byColumns
	case tall:
		return eitherWay
	}
	return byRows
}

// countsUp reports whether numbers run 1, 2, 3... or 0, 1, 2...
func countsUp(numbers Die) bool {
	for i, number := range numbers {
		if number != numbers[0]+i {
			return false
		}
	}
	return len(numbers) > 1 && (numbers[0] == 0 || numbers[0] == 1)
}

func sum(faces Die) int {
	total := 0
	for _, face := range faces {
		total += face
	}
	return total
}

// endInTotals reports whether the last number of every list is the sum of the
// others. With fewer than four numbers that happens by chance, as in 1 2 3.
func endInTotals(lists Set) bool {
	positive := false
	for _, list := range lists {
		last := len(list) - 1
		if last < 3 || sum(list[:last]) != list[last] {
			return false
		}
		positive = positive || list[last] > slices.Max(list[:last])
	}
	return positive
}

func facesOf(entries []entry) Set {
	rows := make(Set, len(entries))
	for i, e := range entries {
		rows[i] = e.faces
	}
	return rows
}

// withoutTotalsRow drops a last row that is called a total and is the sum of each column.
func withoutTotalsRow(entries []entry) []entry {
	last := len(entries) - 1
	if last < 1 || entries[last].quoted || !statisticWord().MatchString(entries[last].name) {
		return entries
	}
	columns := transpose(facesOf(entries))
	if columns == nil || slices.ContainsFunc(columns, func(c Die) bool { return sum(c[:last]) != c[last] }) {
		return entries
	}
	return entries[:last]
}

// checkGrid examines dice that were read one to a line, without a header. A
// colon after each name, or brackets, say plainly that each line is a die.
func checkGrid(entries []entry) ([]entry, error) {
	entries = withoutTotalsRow(entries)
	if len(entries) < 2 || !slices.ContainsFunc(entries, func(e entry) bool { return !e.colon && !e.bracketed }) {
		return entries, nil
	}
	const mend = `remove it, or mark every die with a name and a colon, as in "A: 2 2 4"`
	rows := facesOf(entries)
	if endInTotals(rows) {
		return nil, errors.New("the last number on each line is the sum of the others, so it may be a total; " + mend)
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e.name != "" }) {
		if numberedFace().MatchString(entries[0].name) && len(entries[0].name) > 3 {
			return nil, atLine(entries[0].line, fmt.Errorf("%s suggests that each column is a die; add a first line that names the columns, as in Face,A,B,C", textio.Quote(entries[0].name)))
		}
		return entries, nil
	}
	var firsts Die
	for _, row := range rows {
		firsts = append(firsts, row[0])
	}
	columns := transpose(rows)
	switch {
	case len(columns) == 1:
		return nil, errors.New("each line holds one number; put the faces of a die on one line, or write a die with one face like [5]")
	case countsUp(firsts) && !allMonotone(rows):
		return nil, errors.New(`the first column counts up, so it may number the lines; ` + mend)
	case len(rows) > 2 && len(columns) > 3 && rows[0][0] == 0 && countsUp(rows[0]):
		return nil, atLine(entries[0].line, errors.New("this line counts up from 0, so it may number the columns; "+mend))
	case len(columns) > 1 && endInTotals(columns):
		return nil, atLine(entries[len(entries)-1].line, errors.New("this line is the sum of the others, so it may hold totals; "+mend))
	case guessOrientation(rows) != byRows:
		return nil, errOrientation
	}
	return entries, nil
}
