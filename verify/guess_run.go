package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/exhaust/exhaust/internal/guesslang"
	"github.com/exhaust/exhaust/puzzle/guess"
)

const maxPuzzleCandidates = 1 << 20

// A puzzleRun plays out a puzzle on a plain Kripke model.
type puzzleRun struct {
	kripke
	now    *model
	actual int // or -1
	out    guess.Outcome
}

// GuessRun plays out a puzzle one world at a time, straight from the
// definitions. It shares the language's parser and compiler with the engine,
// and nothing else. It lists every world left, gives no explanation, and leaves
// out the texts of steps.
func GuessRun(ctx context.Context, q guess.Run) (guess.Outcome, error) {
	name, text, err := q.Source()
	if err != nil {
		return guess.Outcome{}, err
	}
	program, err := guesslang.Compile(name, text, q.Set)
	if err != nil {
		return guess.Outcome{}, err
	}
	r := &puzzleRun{kripke: kripke{Program: program, ctx: ctx, marks: map[int64]*model{}}, actual: -1}
	if r.begin(); r.err == nil {
		r.play(program.Body)
	}
	if r.err != nil {
		return guess.Outcome{}, r.err
	}
	r.out.Count = len(r.now.worlds)
	for _, w := range r.now.worlds {
		var world guess.World
		for _, v := range r.Variables {
			b := guess.Binding{Name: v.Name, Array: v.Array}
			for slot := v.Slot; slot < v.Slot+v.Length; slot++ {
				b.Values = append(b.Values, r.show(r.Slots[slot].Type, r.slot(w, slot)))
			}
			world = append(world, b)
		}
		r.out.Worlds = append(r.out.Worlds, world)
	}
	return r.out, nil
}

func (r *puzzleRun) show(t guesslang.Type, value int64) guess.Value {
	if name := r.Name(t, value); name != "" {
		return guess.Value{Name: name}
	}
	return guess.Value{Number: value}
}

func (r *puzzleRun) begin() {
	candidates := 1
	r.strides = make([]int, len(r.Sizes))
	for d, size := range slices.Backward(r.Sizes) {
		if size > int64(maxPuzzleCandidates/candidates) {
			r.err = ErrGuessReach
			return
		}
		r.strides[d], candidates = candidates, candidates*int(size)
	}
	r.now = newModel(nil, nil)
	for w := range candidates {
		if r.eval(nil, r.Given, w) == 1 {
			r.now.worlds = append(r.now.worlds, w)
		}
	}
	if r.Actual != nil {
		fits := slices.DeleteFunc(slices.Clone(r.now.worlds), func(w int) bool { return r.eval(nil, r.Actual, w) == 0 })
		if len(fits) != 1 {
			r.fail(errors.New("the actual world is not one world"))
			return
		}
		r.actual = fits[0]
	}
	r.marks[0], r.out.Start = r.now, len(r.now.worlds)
}

func (r *puzzleRun) play(body []guesslang.Statement) {
	for _, s := range body {
		if r.spend(); r.err != nil || r.out.FalseAt != 0 {
			return
		}
		switch s.Kind {
		case guesslang.Announce:
			r.announce(s.Pos.Line, s.Say, s.Reveal)
		case guesslang.Repeat:
			for i := int64(0); i < s.Count && r.err == nil; i++ {
				r.play(s.Body)
			}
		case guesslang.Mark:
			r.now = newModel(r.now.worlds, r.now.heard) // what was judged at an old mark is forgotten
			r.marks[s.Count] = r.now
		case guesslang.Ask:
			r.ask(s)
		default:
			r.rounds(s)
		}
	}
}

func (r *puzzleRun) announce(line int, say, reveal []*guesslang.Node) {
	next := newModel(nil, map[int]string{})
	for _, w := range r.now.worlds {
		if !slices.ContainsFunc(say, func(n *guesslang.Node) bool { return r.eval(r.now, n, w) == 0 }) {
			next.worlds, next.heard[w] = append(next.worlds, w), r.now.heard[w]+r.values(r.now, reveal, w)
		}
	}
	if r.actual >= 0 {
		heard, ok := next.heard[r.actual]
		if !ok {
			r.out.FalseAt = line
		}
		next = newModel(slices.DeleteFunc(next.worlds, func(w int) bool { return !ok || next.heard[w] != heard }), nil)
	}
	r.now, r.out.Steps = next, append(r.out.Steps, guess.Step{Line: line, Left: len(next.worlds)})
}

func (r *puzzleRun) ask(s guesslang.Statement) {
	for _, q := range s.Questions {
		var values []int64
		for _, w := range r.now.worlds {
			if r.actual < 0 || w == r.actual {
				values = append(values, r.eval(r.now, q.Node, w))
			}
		}
		slices.Sort(values)
		asked := guess.Asked{Line: s.Pos.Line, Text: q.Label, After: len(r.out.Steps)}
		for _, v := range slices.Compact(values) {
			if r.err == nil {
				asked.Values = append(asked.Values, r.show(q.Node.Type, v))
			}
		}
		r.out.Asked = append(r.out.Asked, asked)
	}
}

func (r *puzzleRun) rounds(s guesslang.Statement) {
	out := guess.Rounds{Line: s.Pos.Line, Turns: s.Kind == guesslang.Turns, FirstYes: make([]int, len(s.Questions))}
	for _, q := range s.Questions {
		out.Questions = append(out.Questions, q.Label)
	}
	fruitless := map[int]bool{} // the questions whose answers left the present model as it is
	for n := 1; out.Ended == 0 && len(fruitless) < len(s.Questions) && r.err == nil; n++ {
		var asked []*guesslang.Node
		for i, q := range s.Questions {
			if !out.Turns || i == (n-1)%len(s.Questions) {
				asked, fruitless[i] = append(asked, q.Node), true
				if out.FirstYes[i] == 0 && r.eval(r.now, q.Node, r.actual) == 1 {
					out.FirstYes[i] = n
				}
			}
		}
		before := len(r.now.worlds)
		if r.announce(s.Pos.Line, nil, asked); len(r.now.worlds) < before {
			clear(fruitless)
		}
		if slices.Min(out.FirstYes) > 0 || slices.Max(out.FirstYes) > 0 && !s.UntilAll {
			out.Ended = n
		}
	}
	out.After = len(r.out.Steps)
	r.out.Rounds = append(r.out.Rounds, out)
}
