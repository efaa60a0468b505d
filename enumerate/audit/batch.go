package audit

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/fault"
	"github.com/exhaust/exhaust/internal/ordered"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/results"
)

// gather is how long the first question waits to learn whether others follow.
const gather = 5 * time.Millisecond

// A pool shares the cores and the memory budget among questions that run together.
type pool struct {
	options    enumerate.Options
	cores      *semaphore.Weighted
	unfinished atomic.Int64 // questions that have been read and not answered
	gathered   <-chan struct{}
}

func newPool(o enumerate.Options) *pool {
	o = o.WithDefaults()
	gathered := make(chan struct{})
	time.AfterFunc(gather, func() { close(gathered) })
	return &pool{options: o, cores: semaphore.NewWeighted(int64(o.Jobs)), gathered: gathered}
}

// run calls work with an equal share of the pool: one core when many questions
// are waiting, and all when it is alone. If its share of the memory is too
// small, it waits for the others and has the whole.
func (p *pool) run(ctx context.Context, work func(enumerate.Options) error) error {
	defer p.unfinished.Add(-1)
	all := int64(p.options.Jobs)
	if p.unfinished.Load() < all {
		<-p.gathered
	}
	share := max(1, all/p.unfinished.Load())
	err := p.runOn(ctx, share, work)
	if share < all && errors.Is(err, enumerate.ErrTooLarge) {
		err = p.runOn(ctx, all, work)
	}
	return err
}

func (p *pool) runOn(ctx context.Context, cores int64, work func(enumerate.Options) error) error {
	// Once ctx has ended, work needs no core: it only has to answer unknown.
	if p.cores.Acquire(ctx, cores) == nil {
		defer p.cores.Release(cores)
	}
	o := enumerate.Options{Jobs: int(cores), MaxMemory: p.options.MaxMemory}
	if all := int64(p.options.Jobs); cores < all {
		o.MaxMemory = max(1, o.MaxMemory/all*cores)
	}
	return fault.Guard(func() error { return work(o.WithDefaults()) })
}

// A Reply is what Ask returned for one line of a batch.
type Reply struct {
	Line   int // counting from 1
	Answer results.Answer
	Err    error
}

// Batch reads one JSON question a line, and yields the replies in the same
// order, each as soon as it can. Blank lines are skipped. The questions share
// the cores and the memory of o, and if each is not 0, none runs longer than that.
//
// An error is the last thing yielded. It means that some lines got no reply,
// because reading failed or ctx ended.
func Batch(ctx context.Context, r io.Reader, each time.Duration, o enumerate.Options) iter.Seq2[Reply, error] {
	type ending struct {
		questions int
		err       error
	}
	return func(yield func(Reply, error) bool) {
		p := newPool(o)
		var end atomic.Pointer[ending]
		lines := func(send func(textio.Line) bool) {
			var e ending
			for line, err := range textio.Lines(r) {
				if e.err = err; err != nil {
					break
				} else if strings.TrimSpace(line.Text) == "" {
					continue
				}
				e.questions++
				if p.unfinished.Add(1); !send(line) {
					return
				}
			}
			end.Store(&e)
		}
		answer := func(ctx context.Context, line textio.Line) Reply {
			reply := Reply{Line: line.Number}
			reply.Err = p.run(ctx, func(o enumerate.Options) (err error) {
				limited, cancel := ctx, func() {}
				if each > 0 {
					limited, cancel = context.WithTimeout(ctx, each)
				}
				defer cancel()
				reply.Answer, err = Ask(limited, []byte(line.Text), o)
				return err
			})
			return reply
		}
		replies := 0
		for reply := range ordered.Map(ctx, p.options.Jobs, lines, answer) {
			if replies++; !yield(reply, nil) {
				return
			}
			p.options.Progress(enumerate.Progress{Task: "answering questions", Done: int64(replies)})
		}
		if e := end.Load(); e == nil || e.questions != replies {
			yield(Reply{}, ctx.Err())
		} else if e.err != nil {
			yield(Reply{}, e.err)
		}
	}
}
