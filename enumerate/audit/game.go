package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/positions"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/game"
	"github.com/exhaust/exhaust/results"
)

func askGame(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error) {
	var q game.Question
	if err := textio.StrictJSON(question, &q); err != nil {
		return nil, err
	}
	return answerGame(ctx, q, o)
}

func answerGame(ctx context.Context, q game.Question, o enumerate.Options) (answer results.Answer, err error) {
	switch q.Command {
	case game.Solve:
		answer, err = positions.Solve(ctx, q, o)
	case game.Losing:
		answer, err = positions.Losing(ctx, q, o)
	case game.Grundy:
		answer, err = positions.Grundy(ctx, q, o)
	case game.Crosscheck:
		answer, err = positions.Crosscheck(ctx, q, o)
	case game.Period:
		answer, err = positions.Period(ctx, q, o)
	default:
		_, _, err = q.Normalise() // it names the commands
	}
	if err != nil && ctx.Err() == nil || answer == nil || answer.Verdict() == "" {
		return nil, err
	}
	return answer, err
}

// recheckGame answers the saved question again and compares every key. Then it
// tests the answer by another method, as far as one reaches.
func recheckGame(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	var saved map[string]json.RawMessage
	if err := textio.StrictJSON(answer, &saved); err != nil {
		return nil, err
	}
	var q game.Question
	if err := textio.StrictJSON(saved["question"], &q); err != nil {
		return nil, fmt.Errorf("the question: %w", err)
	}
	q, g, err := q.Normalise()
	if err != nil {
		return nil, fmt.Errorf("the question: %w", err)
	}
	if string(saved["schema"]) != "1" {
		return nil, fmt.Errorf("the answer has schema %s, and this version of exhaust reads schema 1", textio.Quote(string(saved["schema"])))
	}
	// Which engine answered is history, not a claim about the game.
	delete(saved, "engine")
	delete(saved, "question")
	if string(saved["status"]) == `"unknown"` && len(saved) == 2 {
		return []string{"The answer is unknown, so it claims nothing."}, nil
	}
	again, err := answerGame(ctx, q, o)
	if err != nil {
		return nil, err
	}
	if err := sameGameKeys(saved, again); err != nil {
		return nil, err
	}
	second, err := secondOpinion{q, g, o}.on(ctx, again)
	if err != nil {
		return nil, err
	}
	return append([]string{"The question was answered again, with the same result."}, second...), nil
}

// sameGameKeys compares the keys of a saved answer, other than its question and engine, with a fresh one.
func sameGameKeys(saved map[string]json.RawMessage, again results.Answer) error {
	data, err := again.MarshalJSON()
	if err != nil {
		return err
	}
	var fresh map[string]json.RawMessage
	if err := json.Unmarshal(data, &fresh); err != nil {
		return err
	}
	delete(fresh, "engine")
	delete(fresh, "question")
	for _, key := range slices.Sorted(maps.Keys(fresh)) {
		if saved[key] == nil {
			return fmt.Errorf("%w: the key %q is missing", ErrFalse, key)
		}
		if d := firstDifference(key, saved[key], fresh[key], false); d != nil {
			return fmt.Errorf("%w: %s is saved as %s but is %s", ErrFalse, d.place, d.want, d.got)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(saved)) {
		if fresh[key] == nil {
			return fmt.Errorf("%w: the key %s does not belong in this answer", ErrFalse, textio.Quote(key))
		}
	}
	return nil
}
