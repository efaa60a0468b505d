package dicesets

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/encode/pb"
	"github.com/exhaust/exhaust/enumerate/internal/sat"
	"github.com/exhaust/exhaust/enumerate/internal/store"
	"github.com/exhaust/exhaust/results"
)

// A folder is where an answer is saved with its proofs. Refutations wait in a
// hidden folder inside it until the answer says which are needed. A nil folder
// saves nothing.
type folder struct {
	dir, staging string
	staged       atomic.Int64
}

func openFolder(dir string) (*folder, error) {
	if dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o777)
	}
	for _, entry := range entries {
		if name := entry.Name(); ours(name) {
			return nil, fmt.Errorf("--proof %s already holds %s, which will not be overwritten; give a new folder", dir, name)
		}
	}
	f := &folder{dir: dir}
	if err == nil {
		f.staging, err = os.MkdirTemp(dir, ".unfinished-")
	}
	if err != nil {
		return nil, fmt.Errorf("--proof %s: %w", dir, err)
	}
	return f, nil
}

// ours reports whether a file has a name that save might use.
func ours(name string) bool {
	switch filepath.Ext(name) {
	case ".cnf":
		return strings.HasPrefix(name, "formula")
	case ".drat", ".lrat":
		return strings.HasPrefix(name, "proof")
	}
	return name == "answer.json"
}

func (f *folder) close() {
	if f != nil {
		_ = os.RemoveAll(f.staging) // what is left there is of no use
	}
}

// stage keeps a formula and the session's refutation of it.
func (f *folder) stage(ctx context.Context, cnf *pb.CNF, s *sat.Session) (*results.Refutation, error) {
	proof, format, err := s.Refutation()
	if err != nil {
		return nil, err
	}
	defer func() { _ = proof.Close() }()
	defer context.AfterFunc(ctx, func() { _ = proof.Close() })() // cuts a long copy short
	base := filepath.Join(f.staging, fmt.Sprint(f.staged.Add(1)))
	r := &results.Refutation{Formula: base + ".cnf", File: base + ".proof", Format: string(format)}
	err = errors.Join(store.Create(r.Formula, cnf.WriteDIMACS), store.Create(r.File, func(w io.Writer) error {
		_, err := io.Copy(w, proof)
		return err
	}))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("--proof %s: %w", f.dir, err)
	}
	return r, nil
}

// A labelledRefutation is a staged refutation, or nil, and what sets its files' names apart.
type labelledRefutation struct {
	label string
	*results.Refutation
}

// save moves the refutations into the folder and then writes the answer.
func (f *folder) save(a *results.Dice, o Options, refutations ...labelledRefutation) error {
	if f == nil {
		return nil
	}
	a.Proof = &results.Proof{Encoding: encode.Version, Symmetry: !o.NoSymmetry, Refutations: []results.Refutation{}}
	var err error
	for _, staged := range refutations {
		if staged.Refutation == nil {
			continue
		}
		r := *staged.Refutation
		r.Formula, r.File = "formula"+staged.label+".cnf", "proof"+staged.label+"."+r.Format
		err = errors.Join(err,
			store.Move(staged.Formula, filepath.Join(f.dir, r.Formula)), store.Move(staged.File, filepath.Join(f.dir, r.File)))
		a.Proof.Refutations = append(a.Proof.Refutations, r)
	}
	var text bytes.Buffer
	if err = errors.Join(err, results.WriteJSON(&text, a)); err == nil {
		err = store.WriteNew(filepath.Join(f.dir, "answer.json"), text.Bytes())
	}
	if err != nil {
		return fmt.Errorf("--proof %s: %w", f.dir, err)
	}
	return nil
}
