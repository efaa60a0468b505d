package dice

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/exhaust/exhaust/internal/textio"
)

const graphForms = "give cycle:N, five-elements, paley:P or arcs such as 'A>B,B>C,C>A'"

// ParseGraph reads a graph: "cycle:N", "five-elements", "paley:P", or arcs such
// as "A>B,B>C,C>A". A=B asks for an even match, arcs may be chained as in
// "A>B>C>A", and a name with spaces or signs goes in double quotes.
func ParseGraph(text string) (Graph, error) {
	spec := strings.ToLower(strings.TrimSpace(textio.Fold(text)))
	if spec == "five-elements" {
		return fiveElements()
	}
	kind, size, _ := strings.Cut(spec, ":")
	if build, ok := map[string]func(int) (Graph, error){"cycle": cycle, "paley": paley}[kind]; ok {
		n, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil {
			return Graph{}, fmt.Errorf("%s needs a number of dice, as in %s:7", textio.Quote(text), kind)
		}
		return build(n)
	}
	if !strings.ContainsAny(spec, "<>=,") {
		return Graph{}, fmt.Errorf("%s is not a graph; %s", textio.Quote(text), graphForms)
	}
	return parseArcs(text)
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

func parseArcs(text string) (Graph, error) {
	var (
		met   []string
		arcs  []Arc
		index = map[string]int{}
		alone = map[int]bool{}
		last  = -1 // the die before the sign, if any
		sign  string
		chain bool // last ended an arc
	)
	for rest := text; ; {
		kind, word, after, err := nextToken(rest)
		if err != nil {
			return Graph{}, err
		}
		switch {
		case kind == nameToken && last >= 0 && sign == "" && !chain:
			return Graph{}, fmt.Errorf("%s follows %s with no sign between them; put a name with spaces in double quotes",
				textio.Quote(word), textio.Quote(met[last]))
		case kind == nameToken:
			die, ok := index[word]
			if !ok {
				if die = len(met); die == maxDice {
					return Graph{}, fmt.Errorf("the graph has more dice than the limit of %d", maxDice)
				}
				index[word], met = die, append(met, word)
			}
			if sign == "<" {
				arcs = append(arcs, Arc{From: die, To: last})
			} else if sign != "" {
				arcs = append(arcs, Arc{From: last, To: die, Even: sign == "="})
			}
			last, chain, sign = die, sign != "", ""
		case sign != "":
			return Graph{}, fmt.Errorf("a die's name must follow %s", textio.Quote(met[last]+sign))
		case kind == signToken && last < 0:
			return Graph{}, fmt.Errorf("a die's name must come before %s", textio.Quote(strings.TrimSpace(rest)))
		case kind == signToken:
			sign = word
		default:
			if last >= 0 && !chain {
				alone[last] = true
			}
			last, chain = -1, false
		}
		if rest = after; kind == endToken {
			break
		}
	}
	if len(met) == 0 {
		return Graph{}, errors.New("the graph names no dice; " + graphForms)
	}
	if len(alone) == len(met) {
		return NewGraph(len(met), arcs, met...)
	}
	return inNaturalOrder(met, arcs)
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

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	signToken
	breakToken
)

func nextToken(text string) (kind tokenKind, word, rest string, err error) {
	for i, r := range text {
		after := text[min(i+len(string(r)), len(text)):]
		switch folded := textio.Fold(string(r)); {
		case folded == " " || folded == "\t" || folded == "":
			continue
		case strings.Contains(",;\r\n", folded):
			return breakToken, "", after, nil
		case strings.Contains("<>=", folded):
			return signToken, folded, after, nil
		case strings.HasPrefix(text[i:], "->"):
			return signToken, ">", text[i+2:], nil
		case r == '"':
			quoted, err := strconv.QuotedPrefix(text[i:])
			if err != nil {
				return 0, "", "", fmt.Errorf("the quotes at %s are not closed", textio.Quote(text[i:]))
			}
			word, err = strconv.Unquote(quoted)
			return nameToken, word, text[i+len(quoted):], err
		case isNameRune(r):
			rest = strings.TrimLeftFunc(text[i:], isNameRune)
			return nameToken, textio.Fold(text[i : len(text)-len(rest)]), rest, nil
		default:
			return 0, "", "", fmt.Errorf("cannot read %s; write arcs as 'A>B,B>C,C>A', and put a name with signs in double quotes", textio.Quote(text[i:]))
		}
	}
	return endToken, "", "", nil
}
