package budget

import "sync"

const usual = 4 << 30

// Default returns the budget for a caller who sets none: 4 GiB, or two thirds
// of what the process may use if that is less, since estimates are rough and the
// garbage collector needs room.
func Default() int64 { return chosen() }

var chosen = sync.OnceValue(func() int64 {
	budget := uint64(usual)
	for _, limit := range systemLimits() {
		budget = min(budget, max(limit/3*2, 64<<20))
	}
	return int64(budget)
})
