// Package worlds answers guessing puzzles by ruling out possible worlds: Sum
// for the sum puzzle, Islanders for the blue-eyed islanders, and Run for a
// puzzle written in the puzzle language.
package worlds

import (
	"context"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds/internal/kripke"
	"github.com/exhaust/exhaust/internal/guesslang"
	"github.com/exhaust/exhaust/puzzle/guess"
	"github.com/exhaust/exhaust/results"
)

// Run plays out a puzzle written in the puzzle language. The status is none if
// no world is left.
func Run(ctx context.Context, q guess.Run, o enumerate.Options) (results.GuessRun, error) {
	q, err := q.Normalise()
	answer := results.GuessRun{Question: q, Status: results.Unknown, Engine: "partitions"}
	if err != nil {
		return answer, err
	}
	name, text, _ := q.Source() // Normalise has read it
	program, err := guesslang.Compile(name, text, q.Set)
	if err != nil {
		return answer, err
	}
	if answer.Outcome, err = kripke.Run(ctx, program, q.Limit, q.Explain, o.WithDefaults()); err != nil {
		return answer, err
	}
	answer.Status = foundIf(answer.Count > 0)
	return answer, nil
}

func foundIf(found bool) results.Status {
	if found {
		return results.Found
	}
	return results.None
}
