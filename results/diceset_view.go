package results

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/exhaust/exhaust/puzzle/dice"
)

const (
	maxListedArcs = 100 // beyond this, text gives only the weakest and the strongest
	maxOddsDigits = 24  // beyond this, people get the percentage without the fraction
)

// A diceView is what the renderers draw: a set, on one roll or several.
type diceView struct {
	*DiceSet
	arcs []dice.Arc
	// rule, if set, judges the arcs, which are then claims that may fail.
	rule dice.Rule
	// rollWins and rollTies, if set, replace the set's own tables.
	rolls              int
	rollWins, rollTies [][]*big.Int
}

// A duel is how one die fares against another.
type duel struct{ wins, losses, total *big.Int }

func (v diceView) duel(i, j int) duel {
	if v.rollWins == nil {
		return duel{big.NewInt(int64(v.Wins[i][j])), big.NewInt(int64(v.Wins[j][i])), big.NewInt(int64(len(v.Dice[i]) * len(v.Dice[j])))}
	}
	total := new(big.Int).Add(v.rollWins[i][j], v.rollWins[j][i])
	return duel{v.rollWins[i][j], v.rollWins[j][i], total.Add(total, v.rollTies[i][j])}
}

func (d duel) ties() *big.Int {
	ties := new(big.Int).Sub(d.total, d.wins)
	return ties.Sub(ties, d.losses)
}

func (d duel) won(rule dice.Rule) bool {
	if rule == dice.Majority {
		return new(big.Int).Lsh(d.wins, 1).Cmp(d.total) > 0
	}
	return d.wins.Cmp(d.losses) > 0
}

// compare orders duels by their chance of winning.
func (d duel) compare(e duel) int {
	return new(big.Int).Mul(d.wins, e.total).Cmp(new(big.Int).Mul(e.wins, d.total))
}

// fraction returns "20/36", or nothing if that would be too long to read.
func (d duel) fraction() string {
	if d.total.BitLen() > maxOddsDigits*10/3 {
		return ""
	}
	return fmt.Sprintf("%v/%v", d.wins, d.total)
}

// percent never rounds a chance to 0%, 50% or 100%, which would change its meaning.
func (d duel) percent() string {
	exact := new(big.Rat).SetFrac(new(big.Int).Mul(d.wins, big.NewInt(100)), d.total)
	text := exact.FloatString(1)
	landmark, ok := map[string]int64{"0.0": 0, "50.0": 50, "100.0": 100}[text]
	side := exact.Cmp(big.NewRat(landmark, 1))
	if !ok || side == 0 {
		return text + "%"
	}
	for _, zeros := range []string{"0", "00", "000"} {
		if finer := exact.FloatString(1 + len(zeros)); finer != text+zeros {
			return finer + "%"
		}
	}
	if side < 0 {
		return fmt.Sprintf("<%d%%", landmark)
	}
	return fmt.Sprintf(">%d%%", landmark)
}

// lost returns the losses in the form in which the wins are shown.
func (d duel) lost() string {
	if d.fraction() == "" {
		return duel{wins: d.losses, total: d.total}.percent()
	}
	return d.losses.String()
}

func (v diceView) holds(arc dice.Arc) bool {
	if v.rule == "" {
		return true
	}
	d := v.duel(arc.From, arc.To)
	if arc.Even {
		return d.wins.Cmp(d.losses) == 0
	}
	return d.won(v.rule)
}

func (v diceView) verb(arc dice.Arc) string {
	switch holds := v.holds(arc); {
	case arc.Even && holds:
		return "is even with"
	case arc.Even:
		return "is not even with"
	case holds:
		return "beats"
	}
	return "does not beat"
}

// extremes returns the weakest and the strongest arc that is not even, or nil.
func (v diceView) extremes() []dice.Arc {
	var weakest, strongest duel
	var arcs []dice.Arc
	for _, arc := range v.arcs {
		if arc.Even {
			continue
		}
		switch d := v.duel(arc.From, arc.To); {
		case arcs == nil:
			arcs, weakest, strongest = []dice.Arc{arc, arc}, d, d
		case d.compare(weakest) < 0:
			arcs[0], weakest = arc, d
		case d.compare(strongest) > 0:
			arcs[1], strongest = arc, d
		}
	}
	return slices.Compact(arcs)
}

// listed returns the arcs to show people, and a heading if they are not all.
func (v diceView) listed() (heading string, arcs []dice.Arc) {
	if len(v.arcs) <= maxListedArcs {
		return "", v.arcs
	}
	if failed := slices.DeleteFunc(slices.Clone(v.arcs), v.holds); len(failed) > maxListedArcs {
		return fmt.Sprintf("Of the %d arcs, %d fail, among them:", len(v.arcs), len(failed)), failed[:maxListedArcs]
	} else if len(failed) > 0 {
		return fmt.Sprintf("Of the %d arcs, these fail:", len(v.arcs)), failed
	}
	switch arcs = v.extremes(); len(arcs) {
	case 0:
		return fmt.Sprintf("All %d arcs are even, such as:", len(v.arcs)), v.arcs[:1]
	case 1:
		return fmt.Sprintf("Of the %d arcs, none is weaker or stronger than:", len(v.arcs)), arcs
	}
	return fmt.Sprintf("Of the %d arcs, the weakest and the strongest are:", len(v.arcs)), arcs
}

// onRolls returns " on 2 rolls", or nothing for one roll.
func (v diceView) onRolls() string {
	if v.rolls < 2 {
		return ""
	}
	return fmt.Sprintf(" on %d rolls", v.rolls)
}

// visible spells out the characters of a user's text that a terminal would obey
// or that XML forbids. The joiners, which many scripts need, stay.
func visible(text string) string {
	var out strings.Builder
	for _, r := range strings.ToValidUTF8(text, string(utf8.RuneError)) {
		if unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

func faceTexts(die dice.Die) []string {
	texts := make([]string, len(die))
	for i, face := range die {
		texts[i] = strconv.Itoa(face)
	}
	return texts
}

// briefFaces describes a die in at most so many words. If it must, it writes a
// value once with its multiplicity, and then leaves out the middle.
func briefFaces(die dice.Die, most int) []string {
	if len(die) <= most {
		return faceTexts(die)
	}
	var words []string
	for start, end := 0, 0; start < len(die); start = end {
		for end < len(die) && die[end] == die[start] {
			end++
		}
		if word := strconv.Itoa(die[start]); end-start == 1 {
			words = append(words, word)
		} else {
			words = append(words, fmt.Sprintf("%s (×%d)", word, end-start))
		}
	}
	if len(words) > most {
		words = slices.Replace(words, most/2, len(words)-(most-1)/2, "…")
	}
	return words
}
