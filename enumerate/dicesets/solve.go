package dicesets

import (
	"context"
	"math/bits"
	"path/filepath"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/encode/pb"
	"github.com/exhaust/exhaust/enumerate/internal/sat"
)

// A formula is divided into cubes on one variable for each doubling of its
// literals beyond cubeGrain, since a small one is not worth dividing.
const (
	cubeGrain = 4096
	maxSplits = 8
)

// A formula is an encoded question, divided into cubes.
type formula struct {
	*encode.Encoding
	cnf    *pb.CNF
	splits []pb.Lit
}

func (t *task) encodeOptions() encode.Options {
	return encode.Options{NoSymmetry: t.o.NoSymmetry, MaxMemory: t.o.MaxMemory}
}

func (t *task) encode(ctx context.Context, o encode.Options) (*formula, error) {
	e, err := encode.Dice(ctx, t.request.Question, o)
	if err != nil {
		return nil, err
	}
	f := &formula{Encoding: e}
	if f.cnf, err = e.CNF(ctx); err == nil {
		f.splits = e.Splits(min(bits.Len(uint(len(f.cnf.Lits)/cubeGrain)), maxSplits))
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

// cube returns the literals of a part, whose bits are their signs.
func (f *formula) cube(part int) []pb.Lit {
	cube := make([]pb.Lit, len(f.splits))
	for i, x := range f.splits {
		cube[i] = x * pb.Lit(1-2*(part>>i&1))
	}
	return cube
}

// open starts a session on the models in which the cube's literals hold.
func (t *task) open(f *formula, cube []pb.Lit, program string, conflicts int) *sat.Session {
	s := sat.Open(f.cnf, sat.Options{
		Program: program, Prove: t.proofs != nil, Check: !t.o.NoCheck, Conflicts: conflicts, MaxMemory: t.o.MaxMemory,
	})
	for _, l := range cube {
		s.Add(l)
	}
	return s
}

// solve decides the whole question with one solver.
func (t *task) solve(ctx context.Context, program string, conflicts int) (*finding, error) {
	f, err := t.encode(ctx, t.encodeOptions())
	if err != nil {
		return nil, err
	}
	s := t.open(f, nil, program, conflicts)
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
