package dicesets

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/internal/fault"
)

// Attempts that share a core take turns, each starting afresh with a slice of
// time that grows by this much every round.
const (
	firstSlice  = time.Second
	sliceGrowth = 3
)

// An attempt tries to decide a question within a slice of time, or without limit
// if the slice is 0. It returns errMoreTime to get another turn, and neither a
// finding nor an error to leave the race.
type attempt func(ctx context.Context, slice time.Duration) (*finding, error)

var errMoreTime = errors.New("the slice of time has passed")

// timed returns the attempt that stops work when its slice has passed.
func timed(work func(context.Context) (*finding, error)) attempt {
	return func(ctx context.Context, slice time.Duration) (*finding, error) {
		if slice == 0 {
			return work(ctx)
		}
		inner, cancel := context.WithTimeout(ctx, slice)
		defer cancel()
		f, err := work(inner)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			return nil, errMoreTime
		}
		return f, err
	}
}

// unhurried returns the attempt that keeps the core once it has it.
func (a attempt) unhurried() attempt {
	return func(ctx context.Context, _ time.Duration) (*finding, error) { return a(ctx, 0) }
}

// first gives each lane a core and returns the first finding. An attempt that
// proves too large only leaves the race; any other error ends it.
func first(ctx context.Context, lanes [][]attempt) (*finding, error) {
	type outcome struct {
		f   *finding
		err error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan outcome, len(lanes))
	for _, lane := range lanes {
		running.Go(func() {
			var f *finding
			err := fault.Guard(func() (err error) {
				f, err = takeTurns(ctx, lane)
				return err
			})
			outcomes <- outcome{f, err}
		})
	}
	var tooLarge error
	for range lanes {
		switch o := <-outcomes; {
		case errors.Is(o.err, enumerate.ErrTooLarge):
			tooLarge = o.err
		case o.f != nil || o.err != nil:
			return o.f, o.err
		}
	}
	return nil, tooLarge
}

func takeTurns(ctx context.Context, lane []attempt) (*finding, error) {
	var tooLarge error
	for slice := firstSlice; len(lane) > 0; slice *= sliceGrowth {
		var again []attempt
		for i, try := range lane {
			if len(again) == 0 && i == len(lane)-1 {
				slice = 0 // nothing else wants the core
			}
			switch f, err := try(ctx, slice); {
			case errors.Is(err, errMoreTime):
				again = append(again, try)
			case errors.Is(err, enumerate.ErrTooLarge):
				tooLarge = err
			case f != nil || err != nil:
				return f, err
			}
		}
		lane = again
	}
	return nil, tooLarge
}
