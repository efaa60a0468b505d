package guesslang

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/width"
)

// Pos is a place in a puzzle's text. Columns count characters from 1.
type Pos = lexer.Position

// Source is a puzzle's text and the name under which errors report it.
type Source struct {
	name, text string
}

// Tidy returns text as valid UTF-8, without a byte order mark and with LF
// ending every line.
func Tidy(text string) string {
	text = strings.TrimPrefix(strings.ToValidUTF8(text, "\uFFFD"), "\uFEFF")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// Errorf returns an error that gives the file, line and column, and shows the
// line with a caret under the place.
func (s *Source) Errorf(at Pos, format string, args ...any) error {
	const reach = 60 // characters shown on each side of the caret
	before := []rune(s.text[strings.LastIndexByte(s.text[:at.Offset], '\n')+1 : at.Offset])
	rest, _, _ := strings.Cut(s.text[at.Offset:], "\n")
	after := []rune(rest)
	if len(before) > reach {
		before = append([]rune("..."), before[len(before)-reach:]...)
	}
	if len(after) > reach {
		after = append(after[:reach], []rune("...")...)
	}
	var indent strings.Builder
	for _, r := range before {
		switch {
		case r == '\t':
			indent.WriteByte('\t')
		case width.LookupRune(r).Kind() == width.EastAsianWide:
			indent.WriteString("  ")
		case !unicode.IsMark(r):
			indent.WriteByte(' ')
		}
	}
	return fmt.Errorf("%s:%d:%d: %s\n  %s\n  %s^", printable(s.name), at.Line, at.Column,
		fmt.Sprintf(format, args...), printable(string(before)+string(after)), indent.String())
}

// printable keeps control characters away from the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, s)
}
