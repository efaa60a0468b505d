package results

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/exhaust/exhaust/internal/decimal"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/guess"
)

// GuessRun is what became of a puzzle in the puzzle language.
type GuessRun struct {
	Question guess.Run
	Status   Status
	Engine   string
	guess.Outcome
}

// Verdict implements Answer.
func (a GuessRun) Verdict() Status { return a.Status }

// Negative implements Answer.
func (a GuessRun) Negative() bool { return a.Status == None }

// worldJSON is a world as an object whose keys keep their declared order.
type worldJSON guess.World

func (w worldJSON) MarshalJSON() ([]byte, error) {
	// Names are letters, digits and marks, which JSON takes as they are.
	out := []byte{'{'}
	for i, b := range w {
		if i > 0 {
			out = append(out, ',')
		}
		values := `"` + strings.Join(decimal.Each(b.Values, guess.Value.String), `","`) + `"`
		if b.Array {
			values = "[" + values + "]"
		}
		out = append(out, `"`+b.Name+`":`+values...)
	}
	return append(out, '}'), nil
}

type statementJSON struct {
	Line     int             `json:"line"`
	Text     string          `json:"text"`
	RuledOut []exclusionJSON `json:"ruled_out,omitempty"`
}

type exclusionJSON struct {
	World worldJSON `json:"assignment"`
	Why   string    `json:"why"`
}

type askedJSON struct {
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	After  int      `json:"after"`
	Values []string `json:"values"`
}

type roundsJSON struct {
	Line      int      `json:"line"`
	Unit      string   `json:"unit"`
	Ended     *int     `json:"ended"`
	Questions []string `json:"questions"`
	FirstYes  []*int   `json:"first_yes"`
}

// MarshalJSON implements json.Marshaler.
func (a GuessRun) MarshalJSON() ([]byte, error) {
	head := header[guess.Run]{schema, a.Question, a.Status, a.Engine}
	if a.Status == Unknown {
		return textio.JSON(head)
	}
	return textio.JSON(struct {
		header[guess.Run]
		Worlds     []worldJSON     `json:"worlds"`
		Count      int             `json:"count,string"`
		Complete   bool            `json:"complete"`
		Start      int             `json:"start,string"`
		Steps      []string        `json:"steps"`
		Statements []statementJSON `json:"statements"`
		Asked      []askedJSON     `json:"asked"`
		Rounds     []roundsJSON    `json:"rounds"`
		FalseAt    int             `json:"false_at_line,omitempty"`
	}{
		head, guessList(a.Worlds, func(w guess.World) worldJSON { return worldJSON(w) }), a.Count, len(a.Worlds) == a.Count, a.Start,
		guessList(a.Steps, func(s guess.Step) string { return strconv.Itoa(s.Left) }),
		guessList(a.Steps, func(s guess.Step) statementJSON {
			return statementJSON{s.Line, s.Text, decimal.Each(s.RuledOut, func(e guess.Exclusion) exclusionJSON {
				return exclusionJSON{worldJSON(e.World), e.Why}
			})}
		}),
		guessList(a.Asked, func(q guess.Asked) askedJSON {
			return askedJSON{q.Line, q.Text, q.After, guessList(q.Values, guess.Value.String)}
		}),
		guessList(a.Rounds, func(r guess.Rounds) roundsJSON {
			return roundsJSON{r.Line, roundsUnit(r), orNever(r.Ended), r.Questions, guessList(r.FirstYes, orNever)}
		}),
		a.FalseAt,
	})
}

func roundsUnit(r guess.Rounds) string {
	if r.Turns {
		return "turn"
	}
	return "round"
}

// WriteText implements Answer.
func (a GuessRun) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	if a.Status == Unknown {
		fmt.Fprintln(out, guessUnknown)
		return out.Flush()
	}
	a.writeConversation(out)
	switch {
	case a.FalseAt > 0:
		fmt.Fprintf(out, "No world fits: the statement on line %d is false in the actual world.\n", a.FalseAt)
	case a.Count == 0:
		fmt.Fprintln(out, "No world fits.")
	case a.Count == 1:
		fmt.Fprintln(out, "1 world fits:")
	case len(a.Worlds) < a.Count:
		fmt.Fprintf(out, "%d worlds fit; --limit stops the list at %d:\n", a.Count, len(a.Worlds))
	default:
		fmt.Fprintf(out, "%d worlds fit:\n", a.Count)
	}
	for _, world := range a.Worlds {
		fmt.Fprintln(out, world)
	}
	return out.Flush()
}

// writeConversation writes each statement beside the number of worlds it leaves.
func (a GuessRun) writeConversation(out io.Writer) {
	width := len(strconv.Itoa(a.Start))
	note := func(format string, args ...any) {
		fmt.Fprintf(out, "%*s  %s\n", width, "", fmt.Sprintf(format, args...))
	}
	asked, rounds, left := a.Asked, a.Rounds, a.Start
	fmt.Fprintf(out, "%d  %s at the start\n", a.Start, [...]string{"worlds", "world", "worlds"}[min(a.Start, 2)])
	for made := 0; ; made++ {
		for ; len(rounds) > 0 && rounds[0].After == made; rounds = rounds[1:] {
			r := rounds[0]
			for i, first := range r.FirstYes {
				if first > 0 {
					note("%s: first in %s %d", r.Questions[i], roundsUnit(r), first)
				} else if r.Ended == 0 {
					note("%s: never", r.Questions[i])
				}
			}
		}
		for ; len(asked) > 0 && asked[0].After == made; asked = asked[1:] {
			values := decimal.Each(asked[0].Values, guess.Value.String)
			if len(values) == 0 {
				values = []string{"no world is left"}
			}
			note("ask %s: %s", asked[0].Text, strings.Join(values, " or "))
		}
		if made == len(a.Steps) {
			return
		}
		step := a.Steps[made]
		fmt.Fprintf(out, "%*d  %s\n", width, step.Left, step.Text)
		for _, e := range step.RuledOut {
			note("  rules out %v: %s", e.World, e.Why)
		}
		if more := left - step.Left - len(step.RuledOut); a.Question.Explain && more > 0 && (a.FalseAt == 0 || made+1 < len(a.Steps)) {
			note("  rules out %d not shown", more)
		}
		left = step.Left
	}
}
