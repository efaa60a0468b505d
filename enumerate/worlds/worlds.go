// Package worlds answers guessing puzzles by ruling out possible worlds: Sum
// for the sum puzzle, Islanders for the blue-eyed islanders, and Run for a
// puzzle written in the puzzle language.
package worlds

import (
	"context"
	"maps"
	"time"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds/internal/kripke"
	"github.com/exhaust/exhaust/internal/fault"
	"github.com/exhaust/exhaust/internal/guesslang"
	"github.com/exhaust/exhaust/puzzle/guess"
	"github.com/exhaust/exhaust/results"
)

// Run plays out a puzzle written in the puzzle language. The status is none if
// no world is left.
func Run(ctx context.Context, q guess.Run, o enumerate.Options) (results.GuessRun, error) {
	answer := results.GuessRun{Question: q, Status: results.Unknown, Engine: "partitions"}
	program, err := compile(ctx, q)
	if err != nil {
		return answer, err
	}
	answer.Question.Text, answer.Question.Set = guesslang.Tidy(q.Text), map[string]int64{}
	for _, p := range program.Params {
		answer.Question.Set[p.Name] = p.Value
	}
	if answer.Outcome, err = kripke.Run(ctx, program, q.Limit, q.Explain, o.WithDefaults()); err != nil {
		return answer, err
	}
	answer.Status = foundIf(answer.Count > 0)
	return answer, nil
}

// compileGrace lets an ordinary puzzle finish compiling after the context ends,
// so that its mistakes are reported and its parameters filled in all the same.
const compileGrace = 50 * time.Millisecond

// compile compiles q's puzzle. The parser cannot be interrupted and a very long
// text takes it seconds, so when ctx ends it is left to finish alone.
func compile(ctx context.Context, q guess.Run) (*guesslang.Program, error) {
	name, text, err := q.Source()
	if err != nil {
		return nil, err
	}
	var program *guesslang.Program
	set := maps.Clone(q.Set)
	done := fault.Go(func() (err error) {
		program, err = guesslang.Compile(name, text, set)
		return err
	})
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(compileGrace):
			return nil, ctx.Err()
		}
	}
	return program, err
}

func foundIf(found bool) results.Status {
	if found {
		return results.Found
	}
	return results.None
}
