package dice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/exhaust/exhaust/internal/textio"
)

// This file reads the dice from a table with a header, by rows or by columns.

var numbered = pattern(`^(\D*?)[ _#.]*\d+$`)

// isSeries reports whether headings are one word with a number: "Seite 1", "Seite 2".
func isSeries(headings []string) bool {
	stem := ""
	for i, heading := range headings {
		m := numbered().FindStringSubmatch(heading)
		if m == nil || i > 0 && m[1] != stem {
			return false
		}
		stem = m[1]
	}
	return true
}

func isText(cell string) bool { return cell != "" && !isNumeric(cell) }

func isFaceHeading(heading string) bool {
	return numberedFace().MatchString(heading) || facesWord().MatchString(heading) || isNumeric(heading)
}

func (t *table) dice() ([]entry, error) {
	if len(t.rows) == 0 {
		return nil, nil
	}
	way := t.orientation()
	if way == eitherWay {
		return nil, errOrientation
	}
	read := t.columnDice
	if way == byRows {
		read = t.rowDice
	}
	entries, err := read()
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	return entries, checkNotes(t.notes, entries)
}

// labelled reports whether the first column holds words.
func (t *table) labelled() bool { return isText(t.rows[0].cells[0]) && !isBlank(t.rows[0].cells[0]) }

func (t *table) orientation() orientation {
	corner, rest := t.header[0], slices.DeleteFunc(slices.Clone(t.header[1:]), statisticWord().MatchString)
	firsts := slices.DeleteFunc(t.column(0), statisticWord().MatchString)
	indexed := countsUp(numbers(firsts))
	word := len(corner) > 1
	switch {
	case isDieWord(corner) && slices.ContainsFunc(rest, isFaceHeading):
		return byRows
	case word && (faceWord().MatchString(corner) || facesWord().MatchString(corner)) && !slices.ContainsFunc(rest, numberedFace().MatchString),
		len(firsts) > 0 && numberedFace().MatchString(firsts[0]), slices.ContainsFunc(rest, namedDie().MatchString) && !t.labelled():
		return byColumns
	case slices.ContainsFunc(rest, isFaceHeading) && (corner != "" || !isNumeric(rest[0]) || t.labelled()),
		t.labelled() && (isDieWord(corner) || len(rest) == 1 || isSeries(rest) && !namedDie().MatchString(rest[0])):
		return byRows
	case !t.labelled() && !t.spaced && !isDieWord(corner) && !isSeries(rest), len(rest) == 1 && !t.spaced && !isDieWord(corner):
		return byColumns
	}
	// The headings do not say, so go by the numbers.
	var grid Set
	for _, row := range t.rows {
		cells := row.cells
		if t.labelled() || isDieWord(corner) || indexed && indexWord().MatchString(corner) {
			cells = cells[1:]
		}
		if faces := numbers(slices.DeleteFunc(slices.Clone(cells), isBlank)); len(faces) > 0 && !statisticWord().MatchString(row.cells[0]) {
			grid = append(grid, faces)
		}
	}
	way := guessOrientation(grid)
	switch plain := !t.labelled() && !isDieWord(corner) && !isSeries(rest); {
	case plain && way == byRows: // spaced words above rows of dice: a title, or names
		return eitherWay
	case plain:
		return byColumns
	}
	return way
}

// cellName undoes the apostrophe that keeps a name from being taken for a formula.
func cellName(cell string) string {
	if name, ok := strings.CutPrefix(cell, "'"); ok && name != "" && strings.Contains("=+-@'#/%", name[:1]) {
		return name
	}
	return cell
}

// cellFaces reads a cell that holds one face or, if whole is set, a whole die.
func cellFaces(cell string, whole bool) (Die, error) {
	cell = strings.TrimPrefix(cell, "'") // how spreadsheets keep a number as text
	if !whole {
		face, err := parseFace(cell)
		return Die{face}, err
	}
	pieces := split(cell)
	for _, p := range pieces {
		if p.kind <= quotedPiece || p.kind == colonPiece {
			return nil, strayError(cell, p)
		}
	}
	if count(pieces, facePiece) == 0 {
		_, err := parseFace(cell)
		return nil, err
	}
	found, err := groupFaces(pieces, false)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%s holds several dice; give each a row", textio.Quote(cell))
	}
	return found[0].faces, nil
}

// gather reads a die from cells, of which only the last may be blank. If it
// fails, it returns the index of the cell at fault.
func gather(cells []string) (die Die, fault int, err error) {
	whole := len(cells) == 1
	for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return nil, 0, errors.New("the die has no faces; give it some or remove it")
	}
	for i, cell := range cells {
		if isBlank(cell) {
			return nil, i, errors.New("a face is missing; fill the gap or close it")
		}
		faces, err := cellFaces(cell, whole)
		if err != nil {
			return nil, i, err
		}
		die = append(die, faces...)
	}
	return die, 0, nil
}

func (t *table) cellError(row tableRow, j int, err error) error {
	if t.header[j] == "" {
		return fmt.Errorf("line %d, column %d: %w", row.line, j+1, err)
	}
	return fmt.Errorf("line %d, under %s: %w", row.line, textio.Quote(t.header[j]), err)
}

// rowLayout returns the column of the names, or -1, and the columns of the faces.
func (t *table) rowLayout() (names int, faces []int, err error) {
	names = slices.IndexFunc(t.header, isDieWord)
	known := slices.ContainsFunc(t.header, isFaceHeading)
	for j, heading := range t.header {
		cells := t.column(j)
		wordy := !slices.ContainsFunc(cells, isNumeric)
		switch {
		case j == names, statisticWord().MatchString(heading), resultWord().MatchString(heading):
		case isFaceHeading(heading) && !t.countsFaces(j), heading == "" && len(faces) > 0:
			faces = append(faces, j)
		case isFaceHeading(heading): // "Sides: 6"
		case wordy && names < 0 && isText(cells[0]):
			names = j
		case wordy && (known || len(faces) == 0):
		case indexWord().MatchString(heading) && len(faces) == 0 && (len(heading) != 1 || heading == "#" || countsUp(numbers(cells))):
		case j == 0 && t.labelled():
			names = j
		case known:
			return 0, nil, fmt.Errorf(`the column %s holds numbers that may or may not be faces; remove it, or head it like the other faces`, textio.Quote(heading))
		default:
			faces = append(faces, j)
		}
	}
	if len(faces) == 0 {
		return 0, nil, errors.New(`no column holds faces; head them "Face 1", "Face 2" and so on`)
	}
	return names, faces, nil
}

// countsFaces reports whether a column such as "Sides" gives the number of
// faces, beside other columns that give the faces themselves.
func (t *table) countsFaces(j int) bool {
	others := slices.ContainsFunc(slices.Concat(t.header[:j], t.header[j+1:]), isFaceHeading)
	return facesWord().MatchString(t.header[j]) && others && numbers(t.column(j)) != nil
}

func (t *table) rowDice() ([]entry, error) {
	names, columns, err := t.rowLayout()
	if err != nil {
		return nil, err
	}
	if names >= 0 && len(columns) == 1 && numbers(t.column(columns[0])) != nil && len(slices.Compact(slices.Sorted(slices.Values(t.column(names))))) < len(t.rows) {
		return t.longDice(names, columns[0]), nil
	}
	var entries []entry
	for _, row := range t.rows {
		e, cells := entry{line: row.line}, make([]string, len(columns))
		for k, j := range columns {
			cells[k] = row.cells[j]
		}
		if names >= 0 {
			e.name = cellName(strings.TrimSuffix(row.cells[names], ":"))
		}
		var fault int
		if e.faces, fault, err = gather(cells); err != nil {
			return nil, t.cellError(row, columns[fault], err)
		}
		entries = append(entries, e)
	}
	if entries = withoutTotalsRow(entries); names < 0 && len(columns) > 1 && endInTotals(transpose(facesOf(entries))) {
		return nil, atLine(entries[len(entries)-1].line, errors.New("this line is the sum of the others, so it may hold totals; remove it, or add a column of names"))
	}
	return entries, nil
}

// longDice reads a table with a row for each face: the die's name, then the face.
func (t *table) longDice(names, faces int) []entry {
	var entries []entry
	index := map[string]int{}
	for i, face := range numbers(t.column(faces)) {
		name := cellName(t.rows[i].cells[names])
		if _, ok := index[name]; !ok {
			index[name], entries = len(entries), append(entries, entry{line: t.rows[i].line, name: name})
		}
		entries[index[name]].faces = append(entries[index[name]].faces, face)
	}
	return entries
}

var standardDie = pattern(`(?i)^\pL$|standard|normal|regular|ordinary|fair|plain|\bd\d+$|\bdi(?:c)?e\b`)

// numbersRows reports whether the first column labels the rows of dice in columns.
func (t *table) numbersRows() (bool, error) {
	corner, counts := t.header[0], countsUp(numbers(t.column(0)))
	word := len(corner) > 1 && (isDieWord(corner) || faceWord().MatchString(corner) || facesWord().MatchString(corner))
	switch {
	case t.labelled() && !slices.ContainsFunc(t.column(0), isNumeric), counts && (word || indexWord().MatchString(corner)):
		return true, nil
	case word || corner == "":
		return false, fmt.Errorf("the column %s is neither a die nor the rows' numbers; remove it, and write every face of each die on a row of its own", textio.Quote(corner))
	case counts && len(t.rows) > 2 && !standardDie().MatchString(corner):
		return false, fmt.Errorf(`the column %s counts up, so it may be a die or number the rows; head it "Face" if it numbers them, or "Die A" if it is a die`, textio.Quote(corner))
	}
	return false, nil
}

func (t *table) columnDice() ([]entry, error) {
	t.rows = slices.DeleteFunc(t.rows, func(row tableRow) bool {
		return statisticWord().MatchString(row.cells[0]) || statisticWord().MatchString(row.cells[len(row.cells)-1])
	})
	if len(t.rows) == 0 {
		return nil, nil
	}
	indexed, err := t.numbersRows()
	if err != nil {
		return nil, err
	}
	var entries []entry
	for j, heading := range t.header {
		cells := t.column(j)
		if j == 0 && indexed || resultWord().MatchString(heading) && !slices.ContainsFunc(cells, isNumeric) {
			continue
		}
		faces, fault, err := gather(cells)
		if err != nil {
			return nil, t.cellError(t.rows[fault], j, err)
		}
		entries = append(entries, entry{line: t.rows[0].line, name: cellName(heading), faces: faces})
	}
	if entries = withoutTotalsRow(entries); len(t.rows) > 1 && !indexed && endInTotals(facesOf(entries)) {
		return nil, atLine(t.rows[len(t.rows)-1].line, errors.New(`this line is the sum of the others, so it may hold totals; remove it, or number the rows in a first column "Face"`))
	}
	return entries, nil
}
