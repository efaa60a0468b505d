package dicesets

import (
	"io"
	"testing"

	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/results"
)

func BenchmarkWriteList(b *testing.B) {
	q := question(b, `"values":"1..9"`)
	for b.Loop() {
		a, err := WriteList(b.Context(), io.Discard, results.Text, q, dice.Listing{Labelled: true}, Options{})
		if err != nil || a.Count.Int64() != 2422248 {
			b.Fatal(a, err)
		}
	}
}
