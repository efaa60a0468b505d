package positions

import (
	"math/big"
	"strings"
	"testing"

	"github.com/exhaust/exhaust/puzzle/game"
)

func TestSieveFindsWhereFloatsFail(t *testing.T) {
	if testing.Short() {
		t.Skip("sieves 100 million pairs")
	}
	const upto = 270_000_000
	task := must(newTask(game.Crosscheck, game.Question{Upto: big.NewInt(upto)}, none))
	if c := must(task.checkSieve(t.Context(), upto, 1, floatPair)); c.Mismatches != 1 || !strings.HasPrefix(c.First[0], "k = 102334155:") {
		t.Errorf("found %q", c.First)
	}
}
