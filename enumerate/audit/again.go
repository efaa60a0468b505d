package audit

// Games and guessing puzzles have one answer each, so the first test of a saved
// one is to answer its question again and compare.

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/results"
)

// answerAgain demands that a saved answer has the keys and values that ask
// gives for its question. Then second tests that answer by other methods.
func answerAgain(ctx context.Context, answer []byte, o enumerate.Options,
	ask func(context.Context, []byte, enumerate.Options) (results.Answer, error),
	second func(context.Context, results.Answer, enumerate.Options) ([]string, error),
) ([]string, error) {
	var saved map[string]json.RawMessage
	if err := textio.StrictJSON(answer, &saved); err != nil {
		return nil, err
	} else if string(saved["schema"]) != "1" {
		return nil, fmt.Errorf("the answer's schema is %s, and this version of exhaust reads schema 1", excerpt(saved["schema"]))
	}
	if string(saved["status"]) == `"unknown"` {
		if err := sameClaims(saved, map[string]json.RawMessage{"status": saved["status"]}); err != nil {
			return nil, err
		}
		return []string{"The answer is unknown, so it claims nothing."}, nil
	}
	again, err := ask(ctx, saved["question"], o)
	if err != nil {
		return nil, err
	}
	var fresh map[string]json.RawMessage
	if data, err := again.MarshalJSON(); err != nil {
		return nil, err
	} else if err := json.Unmarshal(data, &fresh); err != nil {
		return nil, err
	} else if err := sameClaims(saved, fresh); err != nil {
		return nil, err
	}
	established, err := second(ctx, again, o)
	if err != nil {
		return nil, err
	}
	return append([]string{"The question was answered again, with the same result."}, established...), nil
}

// sameClaims compares the keys of two answers to one question. Which engine
// answered is history, not a claim.
func sameClaims(saved, fresh map[string]json.RawMessage) error {
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(fresh)), slices.Sorted(maps.Keys(saved))) {
		switch {
		case key == "schema", key == "question", key == "engine":
		case saved[key] == nil:
			return fmt.Errorf("%w: the key %q is missing", ErrFalse, key)
		case fresh[key] == nil:
			return fmt.Errorf("%w: the key %s does not belong in this answer", ErrFalse, textio.Quote(key))
		default:
			if d := firstDifference(key, saved[key], fresh[key], false); d != nil {
				return fmt.Errorf("%w: %s is saved as %s but is %s", ErrFalse, d.place, d.want, d.got)
			}
		}
	}
	return nil
}
