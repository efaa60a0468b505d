package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const question = `{"command":"test"}`

func TestOnce(t *testing.T) {
	dir, runs := filepath.Join(t.TempDir(), "state"), 0
	once := func(failure error, wantRuns int) {
		t.Helper()
		s, err := Open(dir, []byte(question))
		if err != nil {
			t.Fatal(err)
		}
		got, err := s.Once("part", func() ([]byte, error) { runs++; return []byte("42"), failure })
		if !errors.Is(err, failure) || string(got) != "42" || runs != wantRuns {
			t.Fatalf("got %q, %v after %d runs, want %d", got, err, runs, wantRuns)
		}
	}
	once(errors.New("interrupted"), 1)
	once(nil, 2)
	once(nil, 2)
	path := filepath.Join(dir, "parts", "part")
	whole, _ := os.ReadFile(path)
	for i, damaged := range [][]byte{nil, whole[:len(whole)-1], append([]byte("43"), whole[2:]...)} {
		if err := os.WriteFile(path, damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		once(nil, 3+i)
	}
}

func TestOpenRefuses(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"state.json", `{"format":1,"question":{"command":"other"}}`, "another question"},
		{"state.json", `{"format":2,"question":{"command":"test"}}`, "later release"},
		{"state.json", "my notes", "not the state of a run"},
		{"parts", "my notes", "no state.json"},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		if err := WriteNew(path, []byte(c.content)); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(filepath.Dir(path), []byte(question)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.content, err)
		}
		if err := WriteNew(path, nil); !errors.Is(err, fs.ErrExist) {
			t.Errorf("writing over %s: %v", c.file, err)
		}
		if kept, _ := os.ReadFile(path); string(kept) != c.content {
			t.Errorf("%s was changed", c.file)
		}
	}
}
