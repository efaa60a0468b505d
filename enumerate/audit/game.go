package audit

import (
	"context"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/positions"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/game"
	"github.com/exhaust/exhaust/results"
)

func askGame(ctx context.Context, question []byte, o enumerate.Options) (answer results.Answer, err error) {
	var q game.Question
	if err := textio.StrictJSON(question, &q); err != nil {
		return nil, err
	}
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

func recheckGame(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	return answerAgain(ctx, answer, o, askGame, secondGame)
}
