package dicesets

// The sat engine: one formula for a search, and for a list one cube of it at a
// time, with a clause added against each set that has been seen.

import (
	"context"
	"math/bits"
	"path/filepath"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/encode/pb"
	"github.com/exhaust/exhaust/enumerate/internal/sat"
	"github.com/exhaust/exhaust/puzzle/dice"
)

// maxSplits is the most variables on which a formula is divided into cubes.
const maxSplits = 8

// A formula is an encoded question, divided into cubes.
type formula struct {
	*encode.Encoding
	cnf    *pb.CNF
	splits []pb.Lit
}

func (t *task) encodeOptions() encode.Options {
	return encode.Options{NoSymmetry: t.o.NoSymmetry, MaxMemory: t.o.MaxMemory}
}

// encode makes a formula. It is split once for each doubling of its literals
// beyond grain, since a small one is not worth dividing.
func (t *task) encode(ctx context.Context, o encode.Options, grain int) (*formula, error) {
	e, err := encode.Dice(ctx, t.request.Question, o)
	if err != nil {
		return nil, err
	}
	f := &formula{Encoding: e}
	if f.cnf, err = e.CNF(ctx); err == nil && grain > 0 {
		f.splits = e.Splits(min(bits.Len(uint(len(f.cnf.Lits)/grain)), maxSplits))
	}
	return f, err
}

func (t *task) satPlan(f *formula, kind string) plan {
	if t.o.NoSymmetry {
		kind += "+nosymmetry"
	}
	if t.o.NoCheck {
		kind += "+nocheck"
	}
	return plan{SAT, kind, 1 << len(f.splits)}
}

// open starts a session on the cube whose signs are the bits of part.
func (t *task) open(f *formula, part int, program string, conflicts int) *sat.Session {
	s := sat.Open(f.cnf, sat.Options{
		Program: program, Prove: t.proofs != nil, Check: !t.o.NoCheck, Conflicts: conflicts, MaxMemory: t.o.MaxMemory,
	})
	for i, x := range f.splits {
		s.Add(x * pb.Lit(1-2*(part>>i&1)))
	}
	return s
}

// solve decides the whole question with one solver.
func (t *task) solve(ctx context.Context, program string, conflicts int) (*finding, error) {
	f, err := t.encode(ctx, t.encodeOptions(), 0)
	if err != nil {
		return nil, err
	}
	s := t.open(f, 0, program, conflicts)
	defer s.Close()
	model, err := s.Solve(ctx)
	if err != nil {
		return nil, err
	}
	found := t.satFinding(program)
	if model != nil {
		found.set = f.Decode(model)
	} else if t.proofs != nil {
		found.refutation, err = t.proofs.stage(ctx, f.cnf, s)
	}
	return found, err
}

func (t *task) satFinding(program string) *finding {
	f := &finding{engine: SAT, solver: "gophersat", checked: !t.o.NoCheck}
	if program != "" {
		f.solver = filepath.Base(program)
	}
	return f
}

// satSource lists by SAT. Unless all is set, the formula may leave out sets
// that are not the least of their labellings.
func (t *task) satSource(ctx context.Context, all bool) (*source, error) {
	o := t.encodeOptions()
	o.Enumerate, o.NoSymmetry = true, o.NoSymmetry || all
	o.MaxMemory /= int64(min(t.o.Jobs, 1<<maxSplits))
	f, err := t.encode(ctx, o, 512)
	if err != nil {
		return nil, err
	}
	program := "" // an outside solver starts afresh for every set
	if t.o.namedSolver() {
		program = t.o.program
	}
	return &source{t.satPlan(f, "sets"), func(ctx context.Context, part int, yield func(dice.Set) bool) error {
		s := t.open(f, part, program, 0)
		defer s.Close()
		for {
			model, err := s.Solve(ctx)
			if err != nil || model == nil || !yield(f.Decode(model)) {
				return err
			}
			clause := f.Exclude(model)
			if len(clause) == 0 { // nothing is free, so this was the only set
				return nil
			}
			s.Add(clause...)
		}
	}}, nil
}
