package formula

import "math/big"

const (
	guardBits  = 64  // beyond those of the multiplier, so that a product is rarely in doubt
	directBits = 256 // up to here big.Int's own square root is quick
)

// A surd multiplies by the square root of d, which it keeps in fixed point.
type surd struct {
	d, root *big.Int // root = floor(sqrt(d) * 2^scale)
	scale   uint
}

// times returns floor(m * sqrt(d)) for m >= 0.
func (s *surd) times(m *big.Int) *big.Int {
	scale := uint(m.BitLen()) + guardBits
	if scale > s.scale {
		s.scale = scale + guardBits
		s.root = isqrt(new(big.Int).Lsh(s.d, 2*s.scale))
	}
	// The scaled product lies between low and low + m.
	low := new(big.Int).Rsh(s.root, s.scale-scale)
	low.Mul(low, m)
	high := add(low, m)
	low.Rsh(low, scale)
	if high.Rsh(high, scale).Cmp(low) != 0 && mul(high, high).Cmp(mul(mul(m, m), s.d)) <= 0 {
		return high
	}
	return low
}

// isqrt returns floor(sqrt(n)). Unlike big.Int's, it doubles the precision at
// each of Newton's steps, so that only the last works on the whole number.
func isqrt(n *big.Int) *big.Int {
	if n.BitLen() <= directBits {
		return new(big.Int).Sqrt(n)
	}
	shift := uint(n.BitLen()/4 - 2)
	x := isqrt(new(big.Int).Rsh(n, 2*shift))
	quotient := div(new(big.Int).Rsh(n, shift), x)
	x.Lsh(x, shift).Add(x, quotient).Rsh(x, 1) // never below the root, and at most 1 above
	if mul(x, x).Cmp(n) > 0 {
		return plus(x, -1)
	}
	return x
}
