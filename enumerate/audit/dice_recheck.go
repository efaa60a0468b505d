package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/big"
	"slices"
	"strconv"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify"
)

// A diceAudit tests the claims of one saved answer.
type diceAudit struct {
	*results.Dice
	o           enumerate.Options
	folder      fs.FS // the files saved beside the answer, if they are to be used
	established []string
}

// A denial is the claim that a question has no solution.
type denial struct {
	q    dice.Question
	what string // completes "No set exists"
}

func untrue(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrFalse, fmt.Sprintf(format, args...))
}

func (a *diceAudit) say(format string, args ...any) {
	a.established = append(a.established, fmt.Sprintf(format, args...))
}

func recheckDice(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	return recheckDiceIn(ctx, answer, nil, nil, o)
}

// recheckDiceIn also takes the sets that came before a list's closing object, and the answer's folder.
func recheckDiceIn(ctx context.Context, answer []byte, sets []dice.Set, folder fs.FS, o enumerate.Options) ([]string, error) {
	var head struct {
		Question json.RawMessage `json:"question"`
	}
	if json.Unmarshal(answer, &head) == nil && isDiceCheck(head.Question) {
		return recheckCheck(ctx, answer, o)
	}
	a := &diceAudit{Dice: new(results.Dice), o: o.WithDefaults(), folder: folder}
	if err := a.UnmarshalJSON(answer); err != nil {
		return nil, err
	}
	if sets != nil {
		a.Sets = append(sets, a.Sets...)
	}
	if question, err := a.Request.MarshalJSON(); err == nil {
		a.say("The question is %s.", excerpt(question))
	}
	err := a.run(ctx)
	return a.established, err
}

func (a *diceAudit) run(ctx context.Context) error {
	command := a.Request.Command
	searches := command == dice.Find || command == dice.Best
	switch {
	case a.Shard != nil && a.Set == nil:
		return errShard
	case searches && (a.Count != nil || a.Labelled != nil), !searches && a.Set != nil,
		command != dice.List && (a.Sets != nil || a.Complete), command == dice.List && a.Labelled != nil,
		command != dice.Best && (a.Best != "" || a.Optimal), a.Request.Objective.Goal != dice.FewestFaces && a.Impossible != nil:
		return untrue("the answer has keys that no answer to %q has", command)
	case command == dice.Count:
		return a.count(ctx)
	case command == dice.List:
		return a.list(ctx)
	case a.Status == results.Found && a.Set == nil:
		return untrue("the answer says found but holds no dice")
	case a.Status == results.None && a.Set != nil:
		return untrue("the answer says none but holds dice")
	case a.Set == nil && (a.Best != "" || a.Optimal):
		return untrue("the answer names a best value but holds no dice")
	case command == dice.Best:
		denials, err := a.best()
		if err != nil {
			return err
		}
		return a.deny(ctx, denials...)
	case a.Status == results.None:
		return a.deny(ctx, denial{a.Request.Question, "that meets the question"})
	case a.Set != nil:
		if err := a.witness(a.Request.Question); err != nil {
			return err
		}
	}
	return a.deny(ctx)
}

// witness checks the answer's set against a question, and the tables that came with it.
func (a *diceAudit) witness(q dice.Question) error {
	set := a.Set.Dice
	for _, die := range set {
		slices.Sort(die)
	}
	check, err := verify.Dice(q)
	if err == nil {
		err = check(set)
	}
	if err != nil {
		return untrue("the dice do not meet the question: %v", err)
	}
	if a.Set.Names != nil && !slices.Equal(a.Set.Names, q.Graph.Names()) {
		return untrue("the dice are not named as in the graph")
	}
	names := q.Graph.Names()
	for _, table := range []struct {
		key   string
		saved [][]int
		count func(x, y dice.Die) int
	}{
		{"wins", a.Set.Wins, verify.Wins},
		{"ties", a.Set.Ties, func(x, y dice.Die) int { return len(x)*len(y) - verify.Wins(x, y) - verify.Wins(y, x) }},
	} {
		for i, row := range table.saved {
			if len(table.saved) != len(set) || len(row) != len(set) {
				return untrue("the table of %s is not %d by %d", table.key, len(set), len(set))
			}
			for j, saved := range row {
				if n := table.count(set[i], set[j]); n != saved {
					return untrue("%q has %d %s against %q, not %d", names[i], n, table.key, names[j], saved)
				}
			}
		}
	}
	a.say("The %d dice meet every demand of the question, by counting their face pairs.", len(set))
	return nil
}

// best checks the set and its value, and returns what the answer denies.
func (a *diceAudit) best() ([]denial, error) {
	if a.Optimal != (a.Status == results.Found) {
		return nil, untrue("the status %s does not go with optimal being %t", a.Status, a.Optimal)
	}
	switch a.Request.Objective.Goal {
	case dice.LowestTop:
		return a.bestTop()
	case dice.FewestFaces:
		return a.bestFaces()
	}
	return a.bestOdds()
}

func (a *diceAudit) bestOdds() ([]denial, error) {
	q := a.Request.Question
	if a.Status == results.None {
		return []denial{{q, "that meets the question"}}, nil
	}
	if a.Set == nil {
		return nil, nil
	}
	if err := a.witness(q); err != nil {
		return nil, err
	}
	var chances []*big.Rat
	var pairs []int64
	for _, arc := range q.Graph.Arcs() {
		if x, y := a.Set.Dice[arc.From], a.Set.Dice[arc.To]; !arc.Even {
			pairs = append(pairs, int64(len(x)*len(y)))
			chances = append(chances, big.NewRat(int64(verify.Wins(x, y)), int64(len(x)*len(y))))
		}
	}
	weakest := slices.MinFunc(chances, (*big.Rat).Cmp)
	if claimed, err := dice.ParseChance(a.Best); err != nil || claimed.Cmp(weakest) != 0 {
		return nil, untrue("the weakest arc has the chance %v, not %q", weakest, a.Best)
	}
	a.say("Their weakest arc has the chance %s.", a.Best)
	if !a.Optimal || weakest.IsInt() {
		return nil, nil
	}
	// A higher chance on every arc is at least the lowest that some arc can have above this one.
	for i, n := range pairs {
		chances[i] = big.NewRat(weakest.Num().Int64()*n/weakest.Denom().Int64()+1, n)
	}
	q.AtLeast = slices.MinFunc(chances, (*big.Rat).Cmp)
	return []denial{{q, "with more than " + a.Best + " on every arc"}}, nil
}

func (a *diceAudit) bestTop() ([]denial, error) {
	q, top := a.Request.Question, a.Request.Objective.Max
	if a.Set != nil {
		q.Values = &dice.Range{Low: 1, High: top}
		if err := a.witness(q); err != nil {
			return nil, err
		}
		if top = slices.Max(slices.Concat(a.Set.Dice...)); a.Best != strconv.Itoa(top) {
			return nil, untrue("the top value is %d, not %q", top, a.Best)
		}
		a.say("Their values lie in 1..%d.", top)
		top--
	}
	if a.Status == results.Unknown || top < problem.LowestTop(q) {
		return nil, nil
	}
	q.Values = &dice.Range{Low: 1, High: top}
	return []denial{{q, "on " + q.Values.String()}}, nil
}

func (a *diceAudit) bestFaces() ([]denial, error) {
	q, most := a.Request.Question, a.Request.Objective.Max
	if a.Set != nil {
		faces, err := strconv.Atoi(a.Best)
		if err != nil || faces < 1 || faces > most {
			return nil, untrue("%q is not a number of faces up to %d", a.Best, most)
		}
		if err := a.witness(problem.WithFaces(q, faces)); err != nil {
			return nil, err
		}
		a.say("They have %d faces.", faces)
		most = faces - 1
	}
	var denials []denial
	for i, faces := range a.Impossible {
		if faces < 1 || faces > most || i > 0 && faces <= a.Impossible[i-1] {
			return nil, untrue("the impossible face counts must ascend from 1 to at most %d", most)
		}
		what := fmt.Sprintf("with %d faces", faces)
		if faces == 1 {
			what = "with 1 face"
		}
		denials = append(denials, denial{problem.WithFaces(q, faces), what})
	}
	if a.Status != results.Unknown && len(denials) < most {
		return nil, untrue("the answer does not rule out every face count up to %d", most)
	}
	return denials, nil
}
