package anneal

import (
	"testing"

	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/verify"
)

func TestFindsPaley(t *testing.T) {
	g, _ := dice.ParseGraph("paley:19")
	q, _ := dice.Question{Graph: g, Faces: []int{7}}.Normalise()
	set, err := Run(t.Context(), problem.ToFind(q), 1, 2e9, nil)
	if err != nil {
		t.Fatal(err)
	}
	check, _ := verify.Dice(q)
	if err := check(set); err != nil {
		t.Fatal(err)
	}
}
