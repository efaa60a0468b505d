package audit

// A claim that no set exists is settled by a saved proof, checked against a
// formula made afresh from the question, or else by deciding the question again.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/dicesets"
	"github.com/exhaust/exhaust/internal/problem"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify/proof"
)

// patience is how long a second method may take before the first is used again.
const patience = 30 * time.Second

func (a *diceAudit) deny(ctx context.Context, denials ...denial) error {
	saved := a.Proof != nil && a.folder != nil
	switch {
	case saved && a.Proof.Encoding > encode.Version:
		return fmt.Errorf("the proofs are for encoding %d, from a later release; use that release", a.Proof.Encoding)
	case saved && a.Proof.Encoding < 1:
		return untrue("there is no encoding %d", a.Proof.Encoding)
	case saved && a.Status != results.Unknown && len(a.Proof.Refutations) != len(denials),
		saved && len(a.Proof.Refutations) < len(denials):
		return untrue("the answer needs %d proofs and names %d", len(denials), len(a.Proof.Refutations))
	}
	for i, d := range denials {
		var err error
		if saved {
			err = a.checkProof(ctx, d, a.Proof.Refutations[i])
		} else {
			err = a.decideAgain(ctx, d)
		}
		if err != nil {
			return err
		}
	}
	if a.Optimal {
		a.say("So %s is optimal.", a.Best)
	} else if a.Best != "" {
		a.say("The answer does not claim that %s is optimal.", a.Best)
	}
	if saved && len(denials) > 0 && a.Proof.Symmetry {
		a.say("Still trusted: encoding %d and its symmetry breaking.", a.Proof.Encoding)
	} else if saved && len(denials) > 0 {
		a.say("Still trusted: encoding %d.", a.Proof.Encoding)
	}
	return nil
}

func (a *diceAudit) checkProof(ctx context.Context, d denial, r results.Refutation) error {
	q, err := d.q.Normalise()
	subject := "the question"
	if err == nil && r.First != 0 {
		if r.First < 1 || r.First > q.Graph.Order() {
			return untrue("the graph has no first %d dice", r.First)
		}
		q, err = problem.FirstDice(q, r.First)
		subject = fmt.Sprintf("the first %d dice of the question", r.First)
	}
	if err != nil {
		return err
	}
	e, err := encode.Dice(ctx, q, encode.Options{NoSymmetry: !a.Proof.Symmetry, MaxMemory: a.o.MaxMemory})
	if err != nil {
		return err
	}
	cnf, err := e.CNF(ctx)
	var formula bytes.Buffer
	if err == nil {
		err = cnf.WriteDIMACS(&formula)
	}
	if err == nil {
		err = a.sameFormula(r.Formula, formula.Bytes())
	}
	if err != nil {
		return err
	}
	file, err := a.open(r.File)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	format := proof.Format(r.Format)
	if format != proof.DRAT && format != proof.LRAT {
		return untrue("%s is not a format of proofs", textio.Quote(r.Format))
	}
	if err := proof.CheckAll(ctx, &formula, file, format, a.o.MaxMemory); errors.Is(err, proof.ErrRejected) {
		return untrue("%q does not refute the formula: %v", r.File, err)
	} else if err != nil {
		return err
	}
	a.say("No set exists %s: %q refutes the formula that was made afresh from %s.", d.what, r.File, subject)
	return nil
}

func (a *diceAudit) open(name string) (fs.File, error) {
	file, err := a.folder.Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil, untrue("the folder does not hold %s", textio.Quote(name))
	}
	return file, err
}

// sameFormula compares a saved formula, comments and line endings aside, with the right one.
func (a *diceAudit) sameFormula(name string, want []byte) error {
	file, err := a.open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for line, err := range textio.Lines(file) {
		if err != nil {
			return untrue("%q: %v", name, err)
		}
		if text := strings.TrimSpace(line.Text); text != "" && text[0] != 'c' {
			var clause []byte
			if clause, want, _ = bytes.Cut(want, []byte("\n")); text != string(clause) {
				return untrue("%q is not the formula of this question: they differ at line %d", name, line.Number)
			}
		}
	}
	if len(want) > 0 {
		return untrue("%q is not the formula of this question: it ends too soon", name)
	}
	return nil
}

func (a *diceAudit) decideAgain(ctx context.Context, d denial) error {
	again, err := dicesets.Find(ctx, d.q, dicesets.Options{Options: a.o})
	if err == nil && again.Status == results.None && !again.Checked {
		var proved *results.Dice
		proved, err = patiently(ctx, func(ctx context.Context) (*results.Dice, error) {
			return dicesets.Find(ctx, d.q, dicesets.Options{Options: a.o, Engine: dicesets.SAT})
		})
		if proved != nil {
			again = proved
		}
	}
	switch {
	case err != nil:
		return err
	case again.Status == results.Found:
		return untrue("a set exists %s: %.300s", d.what, fmt.Sprint(again.Set.Dice))
	case again.Checked:
		a.say("No set exists %s: with no saved proof at hand, the sat engine made a new one, which was checked.", d.what)
	default:
		a.say("No set exists %s: the %s engine decided that again, without a proof.", d.what, again.Engine)
	}
	return nil
}

// patiently returns a second method's answer, or nil if it does not apply or takes too long.
func patiently(ctx context.Context, method func(context.Context) (*results.Dice, error)) (*results.Dice, error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := method(limited)
	if err != nil && !errors.Is(err, enumerate.ErrFault) {
		return nil, ctx.Err()
	}
	return answer, err
}
