package positions

import (
	"math/big"
	"math/bits"
	"testing"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/puzzle/game"
)

// cellByCell is the usual bitset method for Wythoff's table: each cell joins the
// values of its row, column and diagonal, from the first word to the first gap.
func cellByCell(n int) []uint32 {
	words := 3*n/64 + 1
	values, row := make([]uint32, n*n), make([]uint64, words)
	columns, diagonals := make([]uint64, n*words), make([]uint64, 2*n*words)
	for x := range n {
		clear(row)
		for y := range n {
			column, diagonal := columns[y*words:][:len(row)], diagonals[(x-y+n)*words:][:len(row)]
			for w := range row {
				if free := ^(row[w] | column[w] | diagonal[w]); free != 0 {
					values[x*n+y] = uint32(w*64 + bits.TrailingZeros64(free))
					free &= -free
					row[w], column[w], diagonal[w] = row[w]|free, column[w]|free, diagonal[w]|free
					break
				}
			}
		}
	}
	return values
}

func BenchmarkGrundy8192(b *testing.B) {
	const n = 8192
	run := func(name string, fill func() []uint32) {
		b.Run(name, func(b *testing.B) {
			var values []uint32
			for b.Loop() {
				values = fill()
			}
			if got, want := checksum(values), [3]int64{343433717399, 6429, 12307}; got != want {
				b.Fatalf("sum, last and largest are %v, want %v", got, want)
			}
		})
	}
	run("cell-by-cell", func() []uint32 { return cellByCell(n) })
	run("one-core", func() []uint32 {
		return must(Grundy(b.Context(), game.Question{Size: n}, enumerate.Options{Jobs: 1})).Values
	})
	run("all-cores", func() []uint32 { return must(Grundy(b.Context(), game.Question{Size: n}, none)).Values })
}

// checksum returns the sum of a table, its last value and its largest.
func checksum(values []uint32) (c [3]int64) {
	for _, v := range values {
		c = [3]int64{c[0] + int64(v), int64(v), max(c[2], int64(v))}
	}
	return c
}

func BenchmarkLosingTenMillion(b *testing.B) {
	q := game.Question{Rules: game.Rules{Game: "wythoff", Rays: []game.Move{{1, 2}, {2, 1}}}, Upto: big.NewInt(1e7)}
	for b.Loop() {
		must(Losing(b.Context(), q, none))
	}
}

func BenchmarkSolveMillionDigits(b *testing.B) {
	x := new(big.Int).Exp(big.NewInt(10), big.NewInt(999_999), nil)
	q := game.Question{Position: game.Position{x, new(big.Int).Add(x, new(big.Int).Rsh(x, 2))}}
	for b.Loop() {
		must(Solve(b.Context(), q, none))
	}
}

func BenchmarkCrosscheck(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(Crosscheck(b.Context(), game.Question{Upto: big.NewInt(1e8)}, none))
	}
}
