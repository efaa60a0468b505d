// Package audit works on questions and answers in their JSON form: it answers
// a question of any family, rechecks saved answers, runs a catalogue of known
// results and merges shards.
package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/results"
)

// A family answers and rechecks the questions of one kind of puzzle.
type family struct {
	// ask answers a question. The answer is nil if the question was refused.
	ask func(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error)
	// recheck tests every claim of a saved answer, and says in sentences what
	// it established. A false claim gives an error that wraps ErrFalse.
	recheck func(ctx context.Context, answer []byte, o enumerate.Options) ([]string, error)
}

// ErrFalse marks a saved answer that claims something untrue.
var ErrFalse = errors.New("rejected")

// families are keyed by the first word of a question's command.
var families = map[string]family{
	"dice":  {askDice, recheckDice},
	"game":  {askGame, recheckGame},
	"guess": {askGuess, recheckGuess},
}

// Ask answers a question given as JSON, such as the question key of any answer.
func Ask(ctx context.Context, question []byte, o enumerate.Options) (results.Answer, error) {
	f, err := familyOf(question)
	if err != nil {
		return nil, err
	}
	return f.ask(ctx, question, o)
}

// commandOf returns the command of a question.
func commandOf(question []byte) (string, error) {
	var q struct {
		Command string `json:"command"`
	}
	if err := json.Unmarshal(question, &q); err != nil {
		return "", errors.New(`a question is one JSON object, such as {"command":"dice find","graph":"cycle:4"}`)
	}
	return q.Command, nil
}

func familyOf(question []byte) (family, error) {
	command, err := commandOf(question)
	if err != nil {
		return family{}, err
	}
	name, _, _ := strings.Cut(command, " ")
	f, ok := families[name]
	if !ok {
		return family{}, fmt.Errorf(`unknown command %s; give one such as "dice find", "game solve" or "guess sum" in the key "command"`, textio.Quote(command))
	}
	return f, nil
}
