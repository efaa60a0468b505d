package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/guess"
	"github.com/exhaust/exhaust/results"
)

func askGuess(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error) {
	command, err := commandOf(question)
	if err != nil {
		return nil, err
	}
	switch command {
	case "guess sum":
		return askGuessOf(ctx, question, o, worlds.Sum)
	case "guess islanders":
		return askGuessOf(ctx, question, o, worlds.Islanders)
	case "guess run":
		return askGuessOf(ctx, question, o, worlds.Run)
	}
	return nil, fmt.Errorf(`unknown command %s; give "guess sum", "guess islanders" or "guess run"`, textio.Quote(command))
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

func recheckGuess(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error) {
	return answerAgain(ctx, answer, o, askGuess, secondGuess)
}
