package dice

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/exhaust/exhaust/internal/textio"
)

const graphForms = "give cycle:N, five-elements, paley:P or arcs such as 'A>B,B>C,C>A'"

// maxGraphBytes holds the DOT form of a tournament on maxDice dice.
const maxGraphBytes = 64 << 20

const sweepHint = "give one graph, or answer a file of one graph a line with 'exhaust dice sweep FILE'"

// ReadGraph reads a file that holds one graph, in any form that ParseGraph reads.
func ReadGraph(r io.Reader) (Graph, error) {
	text, err := readText(r, maxGraphBytes)
	if err != nil {
		return Graph{}, err
	}
	return ParseGraph(text)
}

// ParseGraph reads a graph in one of these forms:
//
//   - "cycle:N", "five-elements" or "paley:P".
//   - Arcs such as "A>B,B>C,C>A", on one line or several. A=B asks for an even
//     match, arcs may be chained as in "A>B>C>A", a name on its own adds a die,
//     and a name with spaces or signs goes in double quotes.
//   - DOT, in which an edge with dir=none or dir=both is even.
//   - digraph6, such as "&BP_".
//   - The upper triangle of a tournament, row by row, such as "101": 1 when the
//     row's die wins and 0 when it loses.
//
// Comments start with # or //.
func ParseGraph(text string) (Graph, error) {
	if isDOT(text) {
		return parseDOT(text)
	}
	var first string
	lines, whole := 0, 0 // lines that say something, and the last that is a whole graph
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = bareLine(line); line == "" {
			continue
		}
		if lines++; lines == 1 {
			first = line
		}
		if wholeForm(line) != nil {
			whole = number
		}
		if whole > 0 && lines > 1 {
			return Graph{}, fmt.Errorf("line %d: there is more than one graph; %s", number, sweepHint)
		}
	}
	switch {
	case lines == 0:
		return Graph{}, errors.New("the graph names no dice; " + graphForms)
	case whole > 0:
		return wholeForm(first)(first)
	case lines == 1 && !strings.ContainsAny(first, `<>=,"→`) && !strings.Contains(first, " beats "):
		return Graph{}, fmt.Errorf("%s is not a graph; %s", textio.Quote(first), graphForms)
	}
	return parseArcs(text, lines > 1)
}

// bareLine strips a line down to what tells its form. It may cut a quoted name
// short, so arcs are read from the line itself.
func bareLine(line string) string {
	line, _, _ = strings.Cut(textio.Fold(line), "#")
	line, _, _ = strings.Cut(line, "//")
	return strings.TrimPrefix(strings.TrimSpace(line), digraph6Header)
}

// wholeForm returns the parser for a line that is a whole graph by itself, or nil.
func wholeForm(line string) func(string) (Graph, error) {
	kind, _, _ := strings.Cut(line, ":")
	kind = strings.TrimSpace(kind)
	switch {
	case strings.HasPrefix(line, "&"):
		return parseDigraph6
	case strings.Trim(line, "01") == "":
		return parseTriangle
	case strings.EqualFold(line, "five-elements"):
		return func(string) (Graph, error) { return fiveElements() }
	case strings.EqualFold(kind, "cycle") && line != kind, line == "cycle":
		return sized("cycle", cycle)
	case strings.EqualFold(kind, "paley") && line != kind, line == "paley":
		return sized("paley", paley)
	}
	return nil
}

func sized(kind string, build func(int) (Graph, error)) func(string) (Graph, error) {
	return func(line string) (Graph, error) {
		_, size, _ := strings.Cut(line, ":")
		n, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil {
			return Graph{}, fmt.Errorf("%s needs a number of dice, as in %s:7", textio.Quote(line), kind)
		}
		return build(n)
	}
}

// String returns the graph as text that ParseGraph reads back.
func (g Graph) String() string {
	if g.spec != "" {
		return g.spec
	}
	var items, met []string
	seen := make([]bool, len(g.names))
	for _, arc := range g.arcs {
		items = append(items, g.arcText(arc))
		for _, die := range []int{arc.From, arc.To} {
			if !seen[die] {
				seen[die], met = true, append(met, g.names[die])
			}
		}
	}
	if slices.Equal(naturalOrder(met), g.names) {
		return strings.Join(items, ",")
	}
	// The arcs alone would lose a die or the order, so name every die first.
	var declared strings.Builder
	for _, name := range g.names {
		declared.WriteString(quoteName(name) + ",")
	}
	return declared.String() + strings.Join(items, ",")
}

func (g Graph) arcText(arc Arc) string {
	sign := ">"
	if arc.Even {
		sign = "="
	}
	return quoteName(g.names[arc.From]) + sign + quoteName(g.names[arc.To])
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
}

func quoteName(name string) string {
	if strings.TrimFunc(name, isNameRune) == "" && textio.Fold(name) == name {
		return name
	}
	return strconv.Quote(name)
}

// naturalOrder sorts names that are all letters, all numbers or all D and a
// number, so that "C>A,A>B,B>C" is cycle:3. Other names keep their order.
func naturalOrder(names []string) []string {
	digits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	for _, fits := range []func(string) bool{
		func(s string) bool { return len(s) == 1 && s[0] >= 'A' && s[0] <= 'Z' },
		func(s string) bool { return strings.HasPrefix(s, "D") && digits(s[1:]) },
		digits,
	} {
		if !slices.ContainsFunc(names, func(s string) bool { return !fits(s) }) {
			return slices.SortedFunc(slices.Values(names), func(a, b string) int {
				return cmp.Or(len(a)-len(b), strings.Compare(a, b))
			})
		}
	}
	return names
}

// inNaturalOrder builds the graph whose arcs refer to the given names.
func inNaturalOrder(names []string, arcs []Arc) (Graph, error) {
	sorted := naturalOrder(names)
	place := make([]int, len(names))
	for i, name := range names {
		place[i] = slices.Index(sorted, name)
	}
	for i, arc := range arcs {
		arcs[i].From, arcs[i].To = place[arc.From], place[arc.To]
	}
	return NewGraph(len(sorted), arcs, sorted...)
}

// A draft collects the dice and arcs of a graph as a parser meets them.
type draft struct {
	names    []string
	index    map[string]int
	declared map[int]bool // dice that were named outside an arc
	arcs     []Arc
}

func newDraft() draft { return draft{index: map[string]int{}, declared: map[int]bool{}} }

// die returns the number of the die with that name, which it adds if it is new.
func (d *draft) die(name string) (int, error) {
	die, ok := d.index[name]
	if !ok {
		if die = len(d.names); die == maxDice {
			return 0, fmt.Errorf("the graph has more dice than the limit of %d", maxDice)
		}
		d.index[name], d.names = die, append(d.names, name)
	}
	return die, nil
}

// graph keeps the order of the dice if every one was declared.
func (d *draft) graph() (Graph, error) {
	switch len(d.names) {
	case 0:
		return Graph{}, errors.New("the graph names no dice; " + graphForms)
	case len(d.declared):
		return NewGraph(len(d.names), d.arcs, d.names...)
	}
	return inNaturalOrder(d.names, d.arcs)
}
