package search

import (
	"fmt"
	"math"

	"github.com/exhaust/exhaust/internal/problem"
)

const (
	maxPool = math.MaxInt32 // candidates for one die
	huge    = 1e100         // where estimates stop growing
)

func applies(p *problem.Problem) error {
	for die, faces := range p.Faces {
		if size := poolSize(p, die); size > maxPool {
			return fmt.Errorf("the search engine would have to list more than %d dice with %d faces; "+
				"narrow --values or use another --engine", maxPool, faces)
		}
		if math.Pow(float64(faces), float64(p.ReverseAt)) >= maxOutcomes {
			return fmt.Errorf("%d rolls of %d faces have too many outcomes for the search engine; "+
				"lower --reverse-at or use another --engine", p.ReverseAt, faces)
		}
	}
	return nil
}

// binomial returns n choose k, or huge if that is less.
func binomial(n, k int) float64 {
	if k < 0 || k > n {
		return 0
	}
	c := 1.0
	for i := 0; i < min(k, n-k) && c < huge; i++ {
		c = c * float64(n-i) / float64(i+1)
	}
	return min(c, huge)
}

// poolSize returns about how many dice are tried for a pool. It is exact unless
// the sum is given.
func poolSize(p *problem.Problem, die int) float64 {
	if p.Fixed[die] != nil {
		return 1
	}
	// A die is a partition into at most k parts of at most room each.
	k, room, least := p.Faces[die], p.Width()-1, p.Faces[die]*p.Low
	if p.Ties == problem.AllDifferent {
		room, least = room-(k-1), least+k*(k-1)/2
	}
	sum, ok := knownSum(p, k)
	switch {
	case !ok || room < 0:
		return 0
	case sum == nil:
		return binomial(room+k, k)
	}
	// Partitions of n match those of k*room-n, and their sizes are near normal.
	n := min(*sum-least, k*room-(*sum-least))
	if n <= 0 {
		return float64(max(n+1, 0))
	}
	k, room = min(k, n), min(room, n)
	variance := float64(k) * float64(room) * float64(k+room+1) / 12
	off := float64(k)*float64(room)/2 - float64(n)
	normal := binomial(room+k, k) * math.Exp(-off*off/(2*variance)) / math.Sqrt(2*math.Pi*variance)
	partitions := math.Exp(math.Pi*math.Sqrt(2*float64(n)/3)) / (4 * math.Sqrt(3) * float64(n))
	return max(1, min(normal, partitions))
}

// Estimate returns roughly the seconds that one core takes to count p, the
// seconds of those that New takes, and the bytes needed with that many jobs.
// The error says why the engine cannot apply at all.
func Estimate(p *problem.Problem, jobs int) (count, build, bytes float64, err error) {
	if err := applies(p); err != nil {
		return 0, 0, 0, err
	}
	count = 1e-11
	for die := range p.Faces {
		size := poolSize(p, die)
		count = min(count*max(1, size/8), huge)
		build += size * 1e-7
		bytes = max(bytes, size*float64(8*p.Faces[die]+64)+min(size*size/4, 256<<20)+float64(jobs)*min(size*size, 64<<20))
	}
	return count + build, build, bytes, nil
}
