package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/guess"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify"
)

func askGuess(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error) {
	var q struct {
		Command string `json:"command"`
	}
	if err := json.Unmarshal(question, &q); err != nil {
		return nil, err
	}
	switch q.Command {
	case "guess sum":
		return askGuessOf(ctx, question, o, worlds.Sum)
	case "guess islanders":
		return askGuessOf(ctx, question, o, worlds.Islanders)
	case "guess run":
		return askGuessOf(ctx, question, o, worlds.Run)
	}
	return nil, fmt.Errorf(`unknown command %s; give "guess sum", "guess islanders" or "guess run"`, textio.Quote(q.Command))
}

func askGuessOf[Q guess.Sum | guess.Islanders | guess.Run, A results.Answer](ctx context.Context, question []byte, o enumerate.Options,
	engine func(context.Context, Q, enumerate.Options) (A, error),
) (results.Answer, error) {
	var q Q
	if err := textio.StrictJSON(question, &q); err != nil {
		return nil, err
	}
	answer, err := engine(ctx, q, o)
	if err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	return answer, err
}

// recheckGuess answers the question afresh and demands the same value under
// every key. It then puts that answer to the independent checkers, as far as
// they reach.
func recheckGuess(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	var saved map[string]json.RawMessage
	if err := json.Unmarshal(answer, &saved); err != nil {
		return nil, err
	}
	if sameGuessJSON(saved["status"], []byte(`"unknown"`)) {
		for _, key := range slices.Sorted(maps.Keys(saved)) {
			if !slices.Contains([]string{"schema", "question", "status", "engine"}, key) {
				return nil, fmt.Errorf("%w: the status is unknown, yet the answer has the key %s", ErrFalse, textio.Quote(key))
			}
		}
		return []string{"The status is unknown, so the answer claims nothing."}, nil
	}
	fresh, err := askGuess(ctx, saved["question"], o)
	if err != nil {
		return nil, err
	} else if err := compareGuess(saved, fresh); err != nil {
		return nil, err
	}
	var second []string
	switch a := fresh.(type) {
	case results.GuessSum:
		if second, err = secondSum(ctx, a); second != nil && sumTurns(a) > verify.GuessSumDefinitionTurns {
			second = append(second, "For so long a history the checker relies on two theorems: the player with the sum knows first, and then everyone knows.")
		}
	case results.GuessIslanders:
		second, err = secondIslanders(ctx, a)
	case results.GuessRun:
		second, err = secondRun(ctx, a)
	}
	if errors.Is(err, verify.ErrGuessReach) {
		second, err = append(second, "The question is too large for the independent checker, so no second method confirms the rest."), nil
	}
	if err != nil {
		return nil, err
	}
	return append([]string{"Asking the engine again gives the same result in every detail."}, second...), nil
}

func compareGuess(saved map[string]json.RawMessage, fresh results.Answer) error {
	var want map[string]json.RawMessage
	if data, err := fresh.MarshalJSON(); err != nil {
		return err
	} else if err := json.Unmarshal(data, &want); err != nil {
		return err
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(saved))) {
		switch {
		case key == "question" || key == "engine":
		case saved[key] == nil:
			return fmt.Errorf("%w: the key %q is missing", ErrFalse, key)
		case want[key] == nil:
			return fmt.Errorf("%w: the key %s does not belong in the answer to this question", ErrFalse, textio.Quote(key))
		case !sameGuessJSON(saved[key], want[key]):
			return fmt.Errorf("%w: the key %q should be %.200s", ErrFalse, key, want[key])
		}
	}
	return nil
}

// sameGuessJSON compares two JSON values, whatever their spacing and key order.
func sameGuessJSON(a, b []byte) bool {
	var x, y any
	return slices.Equal(a, b) || json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}
