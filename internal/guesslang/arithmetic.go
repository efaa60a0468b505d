package guesslang

import (
	"math"
	"math/bits"
)

const (
	overflow = "overflow: the result does not fit in 64 bits; use smaller numbers"
	byZero   = "division by zero; guard it, as in: y != 0 and x / y = 2"
)

// Apply works out an operator from Add to AtMost, or says why it cannot.
func Apply(op Op, a, b int64) (value int64, why string) {
	switch op {
	case Add:
		if value = a + b; (value > a) != (b > 0) {
			return 0, overflow
		}
	case Sub:
		if value = a - b; (value < a) != (b > 0) {
			return 0, overflow
		}
	case Mul:
		value = a * b
		if high, low := bits.Mul64(magnitude(a), magnitude(b)); high != 0 || low != 0 && (value < 0) != (a^b < 0) {
			return 0, overflow
		}
	case Div, Mod:
		return divide(op, a, b)
	case Min:
		return min(a, b), ""
	case Max:
		return max(a, b), ""
	case Gcd:
		x, y := magnitude(a), magnitude(b)
		for y != 0 {
			x, y = y, x%y
		}
		if value = int64(x); value < 0 {
			return 0, overflow
		}
	case Equal:
		return Bit(a == b), ""
	case Less:
		return Bit(a < b), ""
	case AtMost:
		return Bit(a <= b), ""
	}
	return value, ""
}

func divide(op Op, a, b int64) (int64, string) {
	if b == 0 {
		return 0, byZero
	}
	quotient, rest := a/b, a%b
	if rest != 0 && rest^b < 0 {
		quotient, rest = quotient-1, rest+b
	}
	if op == Mod {
		return rest, ""
	}
	if a == math.MinInt64 && b == -1 {
		return 0, overflow
	}
	return quotient, ""
}

func magnitude(a int64) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}

// Bit returns a truth as a value.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// An Interval holds every value of an expression over some set of worlds.
// Unless MayFail is set, the expression has a value in each of them.
type Interval struct {
	Low, High int64
	MayFail   bool
}

// Bound returns an interval for a node from Not to AtMost, given a way to
// bound its operands.
func (n *Node) Bound(of func(*Node) Interval) Interval {
	a := of(n.Args[0])
	var r Interval
	switch {
	case n.Op == Not:
		r = Interval{Low: 1 - a.High, High: 1 - a.Low}
	case n.Op == And && a.High == 0, n.Op == Or && a.Low == 1:
		r = a
	case n.Op == If && a.Low == a.High:
		r = of(n.Args[2-a.Low])
	case n.Op == If:
		b, c := of(n.Args[1]), of(n.Args[2])
		r = Interval{min(b.Low, c.Low), max(b.High, c.High), b.MayFail || c.MayFail}
	default:
		b := of(n.Args[1])
		r = boundBinary(n.Op, a, b)
		r.MayFail = r.MayFail || b.MayFail
	}
	r.MayFail = r.MayFail || a.MayFail
	return r
}

func boundBinary(op Op, a, b Interval) Interval {
	anything := Interval{math.MinInt64, math.MaxInt64, true}
	single := a.Low == a.High && b.Low == b.High
	switch {
	case op == And:
		return Interval{Low: a.Low & b.Low, High: a.High & b.High}
	case op == Or:
		return Interval{Low: a.Low | b.Low, High: a.High | b.High}
	case op == Equal:
		return Interval{Low: Bit(single && a.Low == b.Low), High: Bit(a.Low <= b.High && b.Low <= a.High)}
	case (op == Div || op == Mod) && b.Low <= 0 && 0 <= b.High:
		return anything
	case op == Mod && !single && b.Low > 0:
		return Interval{High: b.High - 1}
	case op == Mod && !single:
		return Interval{Low: b.Low + 1}
	case op == Gcd && !single:
		most := max(magnitude(a.Low), magnitude(a.High), magnitude(b.Low), magnitude(b.High))
		return Interval{High: int64(min(most, math.MaxInt64)), MayFail: most > math.MaxInt64}
	}
	// The rest are monotone in each operand, so the extremes are at the corners.
	r := Interval{Low: math.MaxInt64, High: math.MinInt64}
	for _, corner := range [4][2]int64{{a.Low, b.Low}, {a.Low, b.High}, {a.High, b.Low}, {a.High, b.High}} {
		value, why := Apply(op, corner[0], corner[1])
		if why != "" {
			return anything
		}
		r.Low, r.High = min(r.Low, value), max(r.High, value)
	}
	return r
}
