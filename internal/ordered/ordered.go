// Package ordered runs a function over a stream on several cores and keeps the
// results in the stream's order.
package ordered

import (
	"context"
	"iter"
	"sync"
)

// lookahead is how many inputs per job may be ahead of the oldest result, so
// that one slow input does not idle the other cores.
const lookahead = 64

// Map yields f of each input, in order, with at most jobs calls running.
//
// When ctx ends it takes no more inputs, and yields the results of those it
// took. When the consumer stops, the context given to f ends and Map waits for
// the running calls. It never waits for inputs, which may be stuck on a terminal.
func Map[In, Out any](ctx context.Context, jobs int, inputs iter.Seq[In], f func(context.Context, In) Out) iter.Seq[Out] {
	type task struct {
		in  In
		out chan Out
	}
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		source := pump(ctx, inputs)
		tasks := make(chan task)
		pending := make(chan chan Out, jobs*lookahead)
		running.Go(func() {
			defer close(pending)
			defer close(tasks)
			for {
				select {
				case <-ctx.Done():
					return
				case in, ok := <-source:
					if !ok {
						return
					}
					out := make(chan Out, 1)
					select {
					case <-ctx.Done():
						return
					case pending <- out:
						tasks <- task{in, out}
					}
				}
			}
		})
		for range jobs {
			running.Go(func() {
				for t := range tasks {
					t.out <- f(ctx, t.in)
				}
			})
		}
		for out := range pending {
			if !yield(<-out) {
				return
			}
		}
	}
}

func pump[In any](ctx context.Context, inputs iter.Seq[In]) <-chan In {
	source := make(chan In, lookahead)
	go func() {
		defer close(source)
		for in := range inputs {
			select {
			case source <- in:
			case <-ctx.Done():
				return
			}
		}
	}()
	return source
}
