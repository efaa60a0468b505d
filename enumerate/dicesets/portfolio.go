package dicesets

// How auto decides whether a set exists. First come attempts whose work is
// counted, not timed, so that an easy question gets the same answer on every
// run: a little annealing, a little SAT, and search or dp if one is sure to be
// quick. What is left is a race of annealing against the complete methods.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/internal/anneal"
	"github.com/exhaust/exhaust/enumerate/internal/dp"
	"github.com/exhaust/exhaust/enumerate/internal/sat"
	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/puzzle/dice"
)

const (
	quickEffort  = 5e6  // of annealing, a few milliseconds
	quickClauses = 5e4  // in a formula that gophersat tries first
	quickWork    = 5e7  // its conflicts times its clauses, a fraction of a second
	quickSeconds = 0.3  // by the estimate of search or dp
	hopeless     = 1e6  // seconds, beyond which they stay out of the race
	largeClauses = 15e5 // in a formula that waits its turn behind its own parts
)

func (t *task) clauses() float64 {
	n, _ := encode.Clauses(t.request.Question, t.encodeOptions()) // the question is valid
	return n
}

// quickSAT gives a small formula a bounded try in gophersat.
func (t *task) quickSAT(ctx context.Context) (*finding, error) {
	clauses := t.clauses()
	if clauses > quickClauses {
		return nil, nil
	}
	f, err := t.solve(ctx, "", int(quickWork/max(clauses, 1000)))
	if errors.Is(err, sat.ErrGaveUp) || errors.Is(err, enumerate.ErrTooLarge) {
		return nil, nil
	}
	return f, err
}

func (t *task) findBySAT(ctx context.Context) (*finding, error) {
	if t.o.program != "" && !t.o.namedSolver() {
		if f, err := t.quickSAT(ctx); f != nil || err != nil {
			return f, err
		}
	}
	t.o.Progress(enumerate.Progress{Task: "solving"})
	return t.solve(ctx, t.o.program, 0)
}

func (t *task) portfolio(ctx context.Context) (*finding, error) {
	anneals := t.canAnneal() == nil
	if anneals {
		if f, err := t.anneal(ctx, t.o.Seed, quickEffort); f != nil || err != nil {
			return f, err
		}
	}
	choice, err := t.cheapest(t.p, dp.Finding)
	useTables := err == nil && t.proofs == nil && choice.seconds < hopeless
	tables := func(jobs int) attempt {
		narrow := *t
		narrow.o.Jobs = jobs
		return timed(func(ctx context.Context) (*finding, error) { return narrow.findInTables(ctx, choice.engine) })
	}
	quick := []attempt{timed(t.quickSAT).unhurried()}
	if useTables && choice.seconds < quickSeconds {
		// SAT goes first if its proof will be checked, since that "none" is worth more.
		if quick = append(quick, tables(t.o.Jobs)); t.o.NoCheck {
			slices.Reverse(quick)
		}
	}
	for _, try := range quick {
		f, err := try(ctx, 5*firstSlice) // the limit only guards against a wrong estimate
		if (f != nil || err != nil) && !errors.Is(err, errMoreTime) && !errors.Is(err, enumerate.ErrTooLarge) {
			return f, err
		}
	}

	lanes := [][]attempt{t.satLane(anneals)}
	switch {
	case useTables && !anneals:
		lanes = append(lanes, []attempt{tables(max(t.o.Jobs-1, 1))})
	case useTables:
		lanes = append(lanes, []attempt{tables(max(t.o.Jobs/2, 1))})
	}
	t.o.Progress(enumerate.Progress{Task: "solving"})
	if anneals {
		return t.race(ctx, lanes)
	}
	if t.o.Jobs == 1 {
		lanes = [][]attempt{slices.Concat(lanes...)}
	}
	return first(ctx, lanes)
}

// race runs the lanes of complete methods, with annealing on the other cores
// and on any core that they give up.
func (t *task) race(ctx context.Context, complete [][]attempt) (*finding, error) {
	if len(complete) > t.o.Jobs {
		complete = [][]attempt{slices.Concat(complete...)}
	}
	lanes, large := make([][]attempt, t.o.Jobs), complete != nil && t.clauses() > largeClauses
	for i := range lanes {
		// Lane 0 anneals with the caller's own seed, so the others come last.
		j := len(lanes) - 1 - i
		switch {
		case j >= len(complete):
			lanes[i] = []attempt{t.annealing(i)}
		case i == 0 || large:
			lanes[i] = append([]attempt{t.annealing(i)}, complete[j]...)
		default:
			lanes[i] = []attempt{t.thenAnneal(i, complete[j])}
		}
	}
	return first(ctx, lanes)
}

func (t *task) thenAnneal(lane int, attempts []attempt) attempt {
	return func(ctx context.Context, _ time.Duration) (*finding, error) {
		if f, err := takeTurns(ctx, attempts); f != nil || err != nil && !errors.Is(err, enumerate.ErrTooLarge) {
			return f, err
		}
		return t.annealing(lane)(ctx, 0)
	}
}

// satLane returns the attempts by SAT. A large question is first tried on its
// first few dice, where a refutation is far cheaper and does for the whole.
func (t *task) satLane(anneals bool) []attempt {
	whole, clauses := timed(func(ctx context.Context) (*finding, error) { return t.solve(ctx, t.o.program, 0) }), t.clauses()
	if clauses <= largeClauses {
		if anneals && t.o.Jobs > 1 && clauses > 2*quickClauses { // for about as long as SAT would need to warm up
			return []attempt{t.briefAnneal(t.o.Jobs, int64(2000*clauses)), whole}
		}
		return []attempt{whole}
	}
	var lane []attempt
	for n := 8; n < len(t.p.Faces); n += n / 2 {
		lane = append(lane, t.refuteFirst(n))
	}
	return append(lane, whole.afterLoading(clauses))
}

// afterLoading passes up the turns that loading a formula would use up.
func (a attempt) afterLoading(clauses float64) attempt {
	return func(ctx context.Context, slice time.Duration) (*finding, error) {
		if slice != 0 && slice < time.Duration(min(clauses, 1e8))*2*time.Microsecond {
			return nil, errMoreTime
		}
		return a(ctx, slice)
	}
}

func (t *task) refuteFirst(n int) attempt {
	return func(ctx context.Context, slice time.Duration) (*finding, error) {
		q, err := problem.FirstDice(t.request.Question, n)
		if err != nil {
			return nil, err
		}
		part, err := newTask(dice.Request{Command: dice.Find, Question: q}, t.o)
		if err != nil || part.clauses() > 4*largeClauses {
			return nil, err
		}
		if part.proofs = t.proofs; part.canAnneal() == nil {
			part.o.Progress = func(enumerate.Progress) {}
			if f, err := part.anneal(ctx, t.o.Seed, 10*quickEffort); f != nil || err != nil {
				return nil, err
			}
		}
		f, err := timed(part.findBySAT).afterLoading(part.clauses())(ctx, slice)
		if err != nil || f.set != nil {
			return nil, err
		}
		if f.refutation != nil {
			f.refutation.First = n
		}
		return f, nil
	}
}

// laneSeed keeps the lanes' seeds apart from those a user would try next.
func (t *task) laneSeed(lane int) uint64 { return t.o.Seed + uint64(lane)<<32 }

// annealing counts its slice in work, so that one core gives the same set on every run.
func (t *task) annealing(lane int) attempt {
	return func(ctx context.Context, slice time.Duration) (*finding, error) {
		f, err := t.anneal(ctx, t.laneSeed(lane)+uint64(slice/firstSlice)<<48, slice.Nanoseconds())
		if f == nil && err == nil && slice != 0 {
			err = errMoreTime
		}
		return f, err
	}
}

func (t *task) briefAnneal(lane int, effort int64) attempt {
	return func(ctx context.Context, _ time.Duration) (*finding, error) {
		return t.anneal(ctx, t.laneSeed(lane), effort)
	}
}

func (t *task) anneal(ctx context.Context, seed uint64, effort int64) (*finding, error) {
	var report func(int)
	if effort == 0 || effort > quickEffort {
		report = func(shortfall int) {
			t.o.Progress(enumerate.Progress{Task: fmt.Sprintf("annealing %d faces, %d wins short", t.request.Question.Faces[0], shortfall)})
		}
	}
	set, err := anneal.Run(ctx, t.p, seed, effort, report)
	if set == nil || err != nil {
		return nil, err
	}
	return &finding{set: t.p.Expand(set), engine: Anneal}, nil
}
