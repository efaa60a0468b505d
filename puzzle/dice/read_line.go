package dice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/exhaust/exhaust/internal/textio"
)

const dieForm = "write a die like 2,2,4,4,9,9 or A=2,2,4,4,9,9"

// ParseDie reads one die, with or without a name: "2,2,4,4,9,9", "A=2,2,4" or
// "Red: [2 2 4]". A name that could be misread goes in double quotes. The name
// is empty if none is given, and the faces come back in ascending order.
func ParseDie(text string) (name string, die Die, err error) {
	line := strings.TrimSpace(foldDice(text))
	entries, err := parseLine(line, false)
	switch {
	case err != nil:
		return "", nil, err
	case len(entries) == 0:
		return "", nil, fmt.Errorf("%s has no faces; %s", textio.Quote(text), dieForm)
	case len(entries) > 1:
		return "", nil, fmt.Errorf("%s holds %d dice where one belongs; %s", textio.Quote(text), len(entries), dieForm)
	}
	e := entries[0]
	if err := e.check(); err != nil {
		return "", nil, err
	}
	slices.Sort(e.faces)
	return e.name, e.faces, nil
}

// An entry is a die as it was written, with its faces in their written order.
type entry struct {
	line      int
	name      string
	faces     Die
	quoted    bool // the name is in quotes, so it is surely a name
	colon     bool // a colon or an equals sign follows the name
	bracketed bool
	// slots counts the faces, the words of the name and any empty cells between.
	slots int
}

func (e entry) check() error {
	switch {
	case len(e.faces) > maxFaces:
		return fmt.Errorf("a die has %d faces and the limit is %d", len(e.faces), maxFaces)
	case !e.quoted && (statisticWord().MatchString(e.name) || len(e.faces) == 1 && settingWord().MatchString(e.name)):
		return fmt.Errorf("%s may be a die or a note on the dice; remove it, or put the name in double quotes", textio.Quote(e.name))
	}
	return nil
}

var (
	bullet     = pattern(`^(?:[-*+•·▪◦–—>]\s+)+`)
	enumerator = pattern(`^\(?(\d{1,4})[.)]\s+(\S+)`)
	quotedDie  = pattern(`^\s*"[^"\\]*[:=][\s(\[{]*[-+]?\d[^"\\]*"\s*(?:$|[,;\t])`)
	nameTail   = pattern(`(?i)(?:\s+(?:has|with)(?:\s+the)?(?:\s+(?:sides|faces|numbers|values))?|\s+(?:[-–—→]|[-=]>)` +
		`|\s*(?:=|<-)\s*(?:c|list|tuple|vec!|(?:np\.)?array))$`)
)

// unquoteDie drops the quotes that a spreadsheet has put around a name and faces together.
func unquoteDie(line string) string {
	if quotedDie().MatchString(line) {
		return strings.ReplaceAll(line, `"`, "")
	}
	return line
}

// parseLine reads the dice on a folded line. Unnamed dice may share a line only
// if it is alone, since elsewhere mixed separators are more likely a slip.
func parseLine(line string, alone bool) ([]entry, error) {
	line = unquoteDie(line[len(bullet().FindString(line)):])
	if m := enumerator().FindStringSubmatchIndex(line); m != nil {
		rest, next := line[m[4]:], line[m[4]:m[5]]
		if pieces := split(rest); count(pieces, wordPiece)+count(pieces, quotedPiece) > 0 {
			line = rest
		} else if !strings.HasSuffix(next, ".") && !strings.HasPrefix(line, "(") { // "2. 2. 4." are faces
			line = line[m[2]:m[3]] + ":" + rest
		}
	}
	var entries []entry
	for pieces := trimGaps(unquoteFaces(split(line))); len(pieces) > 0; {
		name, faces, rest, colon := cutDie(pieces)
		if count(faces, facePiece) == 0 {
			if len(entries) == 0 {
				return nil, nil
			}
			if i := slices.IndexFunc(pieces, func(p piece) bool { return p.kind <= quotedPiece }); i >= 0 {
				return nil, strayError(line, pieces[i])
			}
			break
		}
		e := entry{colon: colon}
		var err error
		if e.name, e.quoted, err = readName(line, name, colon); err != nil {
			return nil, err
		}
		// Without a colon or brackets, a word amid the faces is a bad face rather than a name.
		if n := len(entries); n > 0 && (entries[0].name == "" || entries[0].colon != colon || !colon && !alone && !entries[n-1].bracketed) {
			return nil, strayError(line, pieces[0])
		}
		dice, err := groupFaces(faces, alone && len(entries) == 0 && len(rest) == 0)
		if err != nil && len(rest) > 0 && count(faces, openPiece) > count(faces, closePiece) {
			return nil, strayError(line, rest[0])
		} else if err != nil {
			return nil, err
		}
		// Before several dice, or before "[[", a name is the whole set's.
		if len(dice) == 1 && count(faces, openPiece) <= max(1, count(faces, closePiece)) {
			e.faces, e.bracketed = dice[0].faces, dice[0].bracketed
			e.slots = len(e.faces) + len(strings.Fields(e.name)) + emptyCells(faces)
			dice[0] = e
		} else if e.name != "" && !dice[0].bracketed {
			return nil, mixedError(line)
		}
		entries, pieces = append(entries, dice...), rest
		if len(entries) > maxDice {
			return nil, errTooManyDice
		}
	}
	return entries, nil
}

// emptyCells counts the empty cells before the first face.
func emptyCells(pieces []piece) int {
	delimiters := 0
	for _, p := range pieces[:len(pieces)-len(trimGaps(pieces))] {
		if p.text != " " {
			delimiters++
		}
	}
	return max(0, delimiters-1)
}

var errTooManyDice = fmt.Errorf("there are more dice than the limit of %d", maxDice)

// strayError is the complaint about a word or a colon among faces.
func strayError(line string, stray piece) error {
	if _, err := parseFace(line[stray.start:stray.end]); err != nil && stray.kind != colonPiece {
		return err
	}
	return fmt.Errorf("cannot tell the names from the faces in %s; put one die on each line, and a name with a colon in double quotes", textio.Quote(line))
}

// cutDie splits pieces into the first die's name, its faces and what follows.
func cutDie(pieces []piece) (name, faces, rest []piece, colon bool) {
	isText := func(p piece) bool { return p.kind <= quotedPiece || p.kind == colonPiece }
	endOfFaces := func(from int) int {
		if i := slices.IndexFunc(pieces[from:], isText); i >= 0 {
			return from + i
		}
		return len(pieces)
	}
	adjacent := 0 // faces in a row, which no name holds
	for i, p := range pieces {
		switch p.kind {
		case facePiece:
			adjacent++
		case wordPiece, quotedPiece:
			adjacent = 0
		}
		if adjacent > 1 {
			break
		}
		if p.kind != colonPiece || i == 0 {
			continue
		}
		end := endOfFaces(i + 1)
		if count(pieces[i+1:end], facePiece) > 0 && (end == len(pieces) || pieces[end].kind != colonPiece) {
			return pieces[:i], pieces[i+1 : end], pieces[end:], true
		}
	}
	first := slices.IndexFunc(pieces, func(p piece) bool { return p.kind == facePiece })
	if first < 0 {
		return pieces, nil, nil, false
	}
	// In "Die 1,2,2,4" the first number is joined to the name by a space, and to the faces by more.
	if tail := pieces[first+1:]; first > 1 && pieces[first-1].text == " " && pieces[first-2].kind == wordPiece &&
		dieWord().MatchString(pieces[first-2].text) && count(tail, facePiece) > 1 && (tail[0].text != " " || tail[1].kind != facePiece) {
		first += 1 + slices.IndexFunc(tail, func(p piece) bool { return p.kind == facePiece })
	}
	start := first
	for start > 0 && (pieces[start-1].kind == gapPiece || pieces[start-1].kind == openPiece) {
		start--
	}
	end := endOfFaces(first)
	return pieces[:start], pieces[start:end], pieces[end:], false
}

// readName returns the name that some pieces of a line spell.
func readName(line string, pieces []piece, colon bool) (name string, quoted bool, err error) {
	for len(pieces) > 0 && pieces[len(pieces)-1].kind == gapPiece {
		pieces = pieces[:len(pieces)-1]
	}
	// In "dice = {'A': [1, 2]", the name starts after the bracket that stays open.
	for i := len(pieces) - 1; i >= 0 && pieces[i].kind != closePiece; i-- {
		if pieces[i].text == "{" && pieces[i].kind == openPiece {
			pieces = trimGaps(pieces[i+1:])
			break
		}
	}
	switch {
	case len(pieces) == 0:
		return "", false, nil
	case len(pieces) == 1 && pieces[0].kind == quotedPiece:
		return pieces[0].text, true, nil
	}
	name = line[pieces[0].start:pieces[len(pieces)-1].end]
	if strings.Contains(name, ":") && !strings.HasSuffix(name, ":") && !strings.HasSuffix(name, ":**") {
		return "", false, strayError(line, piece{kind: colonPiece})
	}
	name = plainName(nameTail().ReplaceAllString(name, ""))
	if !colon && strings.ContainsAny(name, ",;|\t=") { // "A,x,4,9" has a bad face, not a long name
		return "", false, strayError(line, pieces[len(pieces)-1])
	}
	return name, false, nil
}

// plainName drops Markdown's emphasis and a closing colon.
func plainName(name string) string {
	for _, mark := range []string{"**", "__", "`"} {
		if inner, ok := strings.CutPrefix(name, mark); ok && len(inner) > len(mark) && strings.HasSuffix(inner, mark) {
			name = strings.TrimSuffix(inner, mark)
		}
	}
	return strings.TrimSpace(strings.TrimSuffix(name, ":"))
}
