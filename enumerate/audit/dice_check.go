package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/dicesets"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify"
)

// maxConvolution bounds the steps that a recheck spends on adding rolls by the definition.
const maxConvolution = 2e6

func askCheck(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error) {
	var c dice.Check
	if err := c.UnmarshalJSON(question); err != nil {
		return nil, err
	}
	answer, err := dicesets.Check(ctx, c, o)
	if answer == nil {
		return nil, err
	}
	return answer, err
}

// recheckCheck answers the question again and compares every key. The sentences
// in an answer may be reworded, so only their presence counts.
func recheckCheck(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	var saved, fresh map[string]json.RawMessage
	if err := textio.StrictJSON(answer, &saved); err != nil {
		return nil, err
	}
	var c dice.Check
	if err := c.UnmarshalJSON(saved["question"]); err != nil {
		return nil, fmt.Errorf("question: %w", err)
	}
	a, established := &results.DiceCheck{Question: c, Status: results.Unknown}, []string{"The check was cut short, so it claims nothing."}
	if string(saved["status"]) != `"unknown"` {
		var err error
		if a, err = dicesets.Check(ctx, c, o); err != nil {
			return nil, err
		}
		if established, err = confirmCheck(ctx, a); err != nil {
			return nil, err
		}
	}
	data, err := a.MarshalJSON()
	if err == nil {
		err = json.Unmarshal(data, &fresh)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", enumerate.ErrFault, err)
	}
	if string(saved["schema"]) != string(fresh["schema"]) {
		return nil, fmt.Errorf(`the key "schema" must be %s; this version reads no other`, fresh["schema"])
	}
	keys := slices.Concat(slices.Collect(maps.Keys(saved)), slices.Collect(maps.Keys(fresh)))
	for _, key := range slices.Sorted(slices.Values(keys)) {
		switch was, is := saved[key], fresh[key]; {
		case key == "question", key == "engine", key == "note", key == "failure" && was != nil && is != nil:
		case is == nil:
			return nil, fmt.Errorf("%w: the key %s does not belong in the answer for these dice", ErrFalse, textio.Quote(key))
		case firstDifference(key, was, is, false) != nil:
			return nil, fmt.Errorf("%w: the key %q should be %s", ErrFalse, key, textio.Quote(string(is)))
		}
	}
	return established, nil
}

// confirmCheck says what a fresh answer shows. Where that is cheap, it first
// holds the tables for several rolls against plain convolution.
func confirmCheck(ctx context.Context, a *results.DiceCheck) ([]string, error) {
	c := a.Question
	established := []string{fmt.Sprintf("The wins and ties of the %d dice were counted again, and the report on them agrees.", len(c.Dice))}
	if a.Negative() {
		established = append(established, "The claim is false, as the answer says.")
	} else if c.Claims() {
		established = append(established, "The claim holds.")
	}
	steps, rolls := 0.0, float64(c.Rolls)
	for _, die := range c.Dice {
		steps += (rolls*float64(die[len(die)-1]-die[0]) + 1) * (rolls*float64(len(die)) + float64(len(c.Dice)))
	}
	if c.Rolls == 0 || steps > maxConvolution {
		return established, nil
	}
	totals := make([]verify.Totals, len(c.Dice))
	for i, die := range c.Dice {
		totals[i] = verify.Roll(die, c.Rolls)
	}
	for i, row := range a.RollWins {
		for j, wins := range row {
			if totals[i].Wins(totals[j]).Cmp(wins) != 0 {
				return nil, fmt.Errorf("%w: two ways of adding %d rolls disagree", enumerate.ErrFault, c.Rolls)
			}
		}
	}
	return append(established, "The wins on several rolls also follow from the definition."), ctx.Err()
}
