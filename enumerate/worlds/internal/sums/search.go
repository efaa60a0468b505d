package sums

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/budget"
	"github.com/exhaust/exhaust/puzzle/guess"
)

// The search follows the definition: a history holds in a world when its prefix
// holds there and the last speaker says yes exactly if the prefix fails in that
// speaker's alternative. It recurses lazily from the world, so no bound on the
// numbers becomes common knowledge. Up to the first yes it only goes down;
// after it the work can double with each answer.
const (
	maxSearchTurns    = 10_000
	maxSearchAfterYes = 20
	memoEntryBytes    = 96 // besides the key
)

// A Search tests one history on many worlds, with one memo.
type Search struct {
	ctx    context.Context
	order  []int
	said   []guess.Reply
	noes   int // the answers before the first yes
	memo   map[string]*progress
	bytes  int64
	budget int64
}

// progress says how much of the history is known to hold in a world, and
// whether the next answer is known to fail.
type progress struct {
	holds  int
	failed bool
}

// NewSearch returns a search for the history of q. If q has none, it is the
// longest history of noes that the search takes.
func NewSearch(ctx context.Context, q guess.Sum, memory int64) (*Search, error) {
	tooLong := fmt.Errorf("%w: --engine search takes at most %d answers, and at most %d after the first yes; use --engine auto, which has no such limit",
		enumerate.ErrTooLarge, maxSearchTurns, maxSearchAfterYes)
	said := q.Said
	if q.Turn != nil {
		if q.Turn.Cmp(big.NewInt(maxSearchTurns)) > 0 {
			return nil, tooLong
		}
		said = append(make([]guess.Reply, q.Turn.Int64()-1), guess.Reply{Knows: true, Number: q.Number})
	} else if len(said) == 0 {
		said = make([]guess.Reply, maxSearchTurns)
	}
	noes := slices.IndexFunc(said, func(r guess.Reply) bool { return r.Knows })
	if noes < 0 {
		noes = len(said)
	}
	if len(said) > maxSearchTurns || len(said)-noes-1 > maxSearchAfterYes {
		return nil, tooLong
	}
	return &Search{ctx: ctx, order: q.Order, said: said, noes: noes, memo: map[string]*progress{}, budget: memory}, nil
}

// Departure returns the first turn at which the history is not what is said in
// a world, or nil if there is none.
func (s *Search) Departure(world []*big.Int) (*big.Int, error) {
	if s.bytes > s.budget/8 {
		s.memo, s.bytes = map[string]*progress{}, 0
	}
	n, err := s.prefix(world, len(s.said))
	if err != nil || n == len(s.said) {
		return nil, err
	}
	return big.NewInt(int64(n + 1)), nil
}

// prefix returns how many of the first answers hold in a world, up to length.
func (s *Search) prefix(world []*big.Int, length int) (int, error) {
	p, err := s.entry(world)
	if err != nil {
		return 0, err
	}
	holder := largest(world, -1)
	for p.holds < length && !p.failed {
		t := p.holds
		speaker, reply := s.order[t%len(s.order)], s.said[t]
		knows := false // before any yes, a larger alternative stands
		if speaker == holder || t > s.noes {
			if knows, err = s.knows(world, speaker, t); err != nil {
				return 0, err
			}
		}
		if p.failed = knows != reply.Knows || reply.Number != nil && reply.Number.Cmp(world[speaker]) != 0; !p.failed {
			p.holds++
		}
	}
	return min(p.holds, length), nil
}

func (s *Search) knows(world []*big.Int, speaker, heard int) (bool, error) {
	other := Alternative(world, speaker)
	if other == nil {
		return true, nil
	}
	n, err := s.prefix(with(world, speaker, other), heard)
	return n < heard, err
}

func (s *Search) entry(world []*big.Int) (*progress, error) {
	var key []byte
	for _, n := range world {
		key = append(n.Append(key, 16), ',')
	}
	p, ok := s.memo[string(key)]
	if !ok {
		if s.bytes += int64(len(key) + memoEntryBytes); s.bytes > s.budget {
			return nil, budget.Check("the search's memo", float64(s.bytes), s.budget, "use --engine auto")
		}
		p = new(progress)
		s.memo[string(key)] = p
	}
	return p, s.ctx.Err()
}
