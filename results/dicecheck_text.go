package results

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/exhaust/exhaust/internal/decimal"
	"github.com/exhaust/exhaust/puzzle/dice"
)

const (
	maxTableDice    = 12 // beyond this, the table of chances would not fit a screen
	maxListedCycles = 12
)

// WriteText implements Answer.
func (a *DiceCheck) WriteText(w io.Writer) error { return a.Write(w, Text) }

// Write writes the answer in a format. Text and Markdown hold the whole report;
// the others hold the dice and their chances, and nothing if those are unknown.
func (a *DiceCheck) Write(w io.Writer, format Format) error {
	prose := format == Text || format == Markdown
	if a.Set == nil {
		if !prose {
			return nil
		}
		_, err := fmt.Fprintln(w, "Unknown: the check was cut short.")
		return err
	}
	v := a.view()
	if err := v.write(w, format); err != nil || !prose {
		return err
	}
	out := bufio.NewWriter(w)
	heading, rows := a.table(v)
	nameColumn := func(column int) bool { return column == 0 || column == len(rows[0])-1 }
	if format == Text {
		fmt.Fprintf(out, "\n%s\n", heading)
		for _, row := range rows {
			copy(row, decimal.Each(row, visible))
		}
		writeAligned(out, rows, "  ", nameColumn)
		out.WriteByte('\n')
	} else {
		fmt.Fprintf(out, "\n%s\n\n", heading)
		writeMarkdownTable(out, rows, nameColumn)
	}
	for _, line := range a.findings(v) {
		item, isItem := strings.CutPrefix(line, "  ")
		switch {
		case format == Text:
			fmt.Fprintln(out, visible(line))
		case isItem: // words before a name keep it from opening a block of its own
			fmt.Fprintf(out, "- Cycle %s\n", markdownText(item))
		default:
			fmt.Fprintf(out, "\n%s\n", markdownText(line))
		}
	}
	return out.Flush()
}

// table returns each die's chances, mean and best reply.
func (a *DiceCheck) table(v diceView) (heading string, rows [][]string) {
	opponents := v.Names
	heading = "Chance that the row's die beats the column's" + v.onRolls() + ":"
	if len(v.Dice) > maxTableDice {
		heading, opponents = "Means and best replies (--format csv has the whole table):", nil
	}
	rows = [][]string{slices.Concat([]string{""}, opponents, []string{"mean", "best reply"})}
	for i, name := range v.Names {
		row := []string{name}
		for j := range opponents {
			if i == j {
				row = append(row, "-")
			} else {
				row = append(row, v.duel(i, j).percent())
			}
		}
		reply := "none beats it"
		if j := a.BestReplies[i]; j >= 0 {
			reply = fmt.Sprintf("%s (%s)", v.Names[j], v.duel(j, i).percent())
		}
		rows = append(rows, append(row, dieMean(v.Dice[i]).FloatString(2), reply))
	}
	return heading, rows
}

// findings returns the report's sentences. Items of a list are indented.
func (a *DiceCheck) findings(v diceView) []string {
	lines := a.cycleLines(v)
	if arcs := v.extremes(); len(arcs) > 0 {
		d := v.duel(arcs[0].From, arcs[0].To)
		if chance := strings.TrimPrefix(d.fraction()+" = "+d.percent(), " = "); len(arcs) == 1 && len(v.arcs) > 1 && !slices.ContainsFunc(v.arcs, isEvenArc) {
			lines = append(lines, fmt.Sprintf("Every arc has the same chance, %s.", chance))
		} else {
			lines = append(lines, fmt.Sprintf("The weakest arc is %s > %s, at %s.", v.Names[arcs[0].From], v.Names[arcs[0].To], chance))
		}
	}
	lines = append(lines, a.opponentsLine())
	if v.rolls > 1 {
		lines = append(lines, v.reversals()...)
	}
	if a.Note != "" {
		lines = append(lines, a.Note)
	}
	if a.Status == None {
		return append(lines, "The claim fails: "+a.Failure+".")
	} else if a.Question.Claims() {
		return append(lines, "The claim holds.")
	}
	return lines
}

func isEvenArc(arc dice.Arc) bool { return arc.Even }

func (a *DiceCheck) cycleLines(v diceView) []string {
	var heading string
	switch n := len(a.Cycles); {
	case n == 0:
		return []string{"The dice form no cycle" + v.onRolls() + "."}
	case !a.CyclesComplete:
		heading = fmt.Sprintf("The dice are nontransitive%s. The list of cycles was cut at %d; the shortest", v.onRolls(), n)
	case n > maxListedCycles:
		heading = fmt.Sprintf("The dice are nontransitive%s, with %d cycles; the shortest", v.onRolls(), n)
	case n > 1:
		heading = fmt.Sprintf("The dice are nontransitive%s, with %d cycles", v.onRolls(), n)
	default:
		heading = fmt.Sprintf("The dice are nontransitive%s, with one cycle", v.onRolls())
	}
	lines := []string{heading + ":"}
	for _, cycle := range a.Cycles[:min(len(a.Cycles), maxListedCycles)] {
		weakest := v.duel(cycle[len(cycle)-1], cycle[0])
		for i, die := range cycle[1:] {
			if d := v.duel(cycle[i], die); d.compare(weakest) < 0 {
				weakest = d
			}
		}
		lines = append(lines, fmt.Sprintf("  %s > %s  (weakest arc %s)", strings.Join(a.named(cycle), " > "), v.Names[cycle[0]], weakest.percent()))
	}
	return lines
}

func (a *DiceCheck) opponentsLine() string {
	always := fmt.Sprintf("Any %d opponents at once can be beaten", a.Opponents)
	if a.Opponents == 1 {
		always = "Any one opponent can be beaten"
	}
	names := a.named(a.Unbeaten)
	switch last := len(names) - 1; last {
	case -1:
		return fmt.Sprintf("%s; the search stopped at its bound before it settled %d.", always, a.Opponents+1)
	case 0:
		return fmt.Sprintf("No die beats %s, so not even one opponent can always be beaten.", names[0])
	case 1:
		return fmt.Sprintf("%s, but not any 2: no die beats both %s and %s.", always, names[0], names[1])
	default:
		return fmt.Sprintf("%s, but not any %d: no die beats all of %s and %s.", always, last+1, strings.Join(names[:last], ", "), names[last])
	}
}

// reversals says how many wins on one roll turn into losses on several.
func (v diceView) reversals() []string {
	once := diceView{DiceSet: v.DiceSet}
	arcs, reversed := 0, 0
	for i := range v.Dice {
		for j := range v.Dice {
			if once.duel(i, j).won(v.rule) {
				if arcs++; v.duel(j, i).won(v.rule) {
					reversed++
				}
			}
		}
	}
	switch {
	case arcs == 0:
		return nil
	case reversed == 0:
		return []string{"No arc of one roll is reversed" + v.onRolls() + "."}
	case reversed == arcs:
		return []string{"Every arc of one roll is reversed" + v.onRolls() + "."}
	}
	return []string{fmt.Sprintf("Arcs of one roll that are reversed%s: %d of %d.", v.onRolls(), reversed, arcs)}
}
