package dp

import (
	"math/big"
	"slices"
	"testing"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/internal/dicetest"
	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/verify"
)

var defaults = enumerate.Options{}.WithDefaults()

// checkedFind reports whether Find has a set for q, which must then verify.
func checkedFind(t testing.TB, q dice.Question) bool {
	t.Helper()
	p := problem.ToFind(q)
	set, err := Find(t.Context(), p, defaults)
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	if set != nil {
		check, err := verify.Dice(q)
		if err == nil {
			err = check(p.Expand(set))
		}
		if err != nil {
			t.Fatalf("%+v: found %v: %v", q, set, err)
		}
	}
	return set != nil
}

func TestAgainstBruteForce(t *testing.T) {
	for seed := range uint64(1500) {
		q := dicetest.Question(seed, seed%2 == 0)
		p := problem.ToEnumerate(q)
		if p.Impossible != "" || p.ReverseAt != 0 {
			continue
		}
		want := dicetest.Labelled(q)
		m, err := newModel(p, Counting)
		if err != nil {
			t.Fatal(err)
		}
		for _, dense := range []bool{false, true} {
			if dense && len(m.tallies) > 7 {
				continue
			}
			if got, err := m.count(t.Context(), defaults, dense); err != nil || got.Cmp(big.NewInt(int64(len(want)))) != 0 {
				t.Fatalf("seed %d, dense %v: %+v: counted %v, %v; want %d", seed, dense, q, got, err, len(want))
			}
		}
		var listed []dice.Set
		err = List(t.Context(), p, defaults, func(set dice.Set) bool {
			listed = append(listed, p.Expand(set).Clone())
			return true
		})
		slices.SortFunc(listed, dicetest.Compare)
		if err != nil || !slices.EqualFunc(listed, want, func(a, b dice.Set) bool { return dicetest.Compare(a, b) == 0 }) {
			t.Fatalf("seed %d: %+v: listed %d sets, %v; want %d", seed, q, len(listed), err, len(want))
		}
		if found := checkedFind(t, q); found != (len(want) > 0) {
			t.Fatalf("seed %d: %+v: found is %v, with %d sets", seed, q, found, len(want))
		}
	}
}
