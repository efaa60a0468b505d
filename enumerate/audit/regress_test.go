package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/results"
)

// regressSample runs the sample catalogue with one piece of its text replaced.
func regressSample(ctx context.Context, t *testing.T, old, replacement string, all bool) (results.Regression, error) {
	t.Helper()
	data, err := os.ReadFile("../../results/testdata/catalogue_v1.json")
	if err != nil || !strings.Contains(string(data), old) {
		t.Fatalf("the sample lacks %s (error %v)", old, err)
	}
	entries, err := results.ReadCatalogue(strings.NewReader(strings.Replace(string(data), old, replacement, 1)))
	if err != nil {
		t.Fatal(err)
	}
	return Regress(ctx, entries, all, enumerate.Options{}, nil)
}

func outcomes(r results.Regression) (words []results.EntryOutcome) {
	for _, e := range r.Entries {
		words = append(words, e.Outcome)
	}
	return words
}

func TestRegressNoticesEveryChange(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "[ok ok ok refuted ok]"},
		{`"outcome": "lose"`, `"outcome": "win"`, "[failed ok ok refuted ok]"},
		{`"outcome": "lose"`, `"outcom": "*"`, "[failed ok ok refuted ok]"},
		{`"moves": []`, `"moves": null`, "[failed ok ok refuted ok]"},
		{`"position": [3, 5]`, `"position": [3]`, "[invalid ok ok refuted ok]"},
		{`"lose": 2, "win": 1`, `"lose": 2`, "[ok failed ok refuted ok]"},
		{`"column:outcome"`, `"column:nothing"`, "[ok failed ok refuted ok]"},
		{`[1, "2"]`, `[1, "3"]`, "[ok ok failed refuted ok]"},
		{`[1, "2"]`, `[1]`, "[ok ok failed refuted ok]"},
		{`"expected": [1, 2]`, `"expected": [2, 2]`, "[ok ok ok failed ok]"},
		{`"formula", "outcome": "lose"`, `"formula", "outcome": "*"`, "[ok ok ok refuted failed]"},
		{`"status": "found"`, `"status": "unknown"`, "[ok ok ok refuted invalid]"},
	} {
		r, err := regressSample(t.Context(), t, c[0], c[1], true)
		if got := fmt.Sprint(outcomes(r)); err != nil || got != c[2] || r.Negative() != (c[0] != "") {
			t.Errorf("with %s as %s: %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
	if _, err := regressSample(t.Context(), t, `"tally"`, `"telly"`, true); err == nil {
		t.Error("an unknown reducer was accepted")
	}
}

func TestRegressCutShortIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r, err := regressSample(ctx, t, "", "", false)
	if got := fmt.Sprint(outcomes(r)); !errors.Is(err, context.Canceled) || got != "[unknown unknown skipped unknown unknown]" {
		t.Errorf("%s, %v", got, err)
	}
}

// TestPublishedResults recomputes the catalogue. It leaves out the entries that
// take longest, unless EXHAUST_SLOW is set.
func TestPublishedResults(t *testing.T) {
	entries, err := results.Catalogue()
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range entries {
		entries[i].Slow = e.Slow || e.Cases() > 1000 || strings.HasPrefix(e.ID, "dice/paley-19/")
	}
	r, err := Regress(t.Context(), entries, os.Getenv("EXHAUST_SLOW") != "", enumerate.Options{}, func(e results.EntryReport) error {
		if !slices.Contains([]results.EntryOutcome{results.EntryPassed, results.EntryRefuted, results.EntrySkipped}, e.Outcome) {
			t.Errorf("%s: %s: %s", e.ID, e.Outcome, e.Detail)
		}
		return nil
	})
	if err != nil || r.Count(results.EntryPassed) < 100 {
		t.Errorf("%d passed, error %v", r.Count(results.EntryPassed), err)
	}
}

var reductions = [][3]string{
	{"pick:a", `{"a":[1]}`, `[1]`}, {"pick:-1", `[1,2]`, `2`}, {"pick:2", `[1,2]`, ``}, {"pick:0", `[]`, ``},
	{"column:1", `[[1,2],[3,4]]`, `[2,4]`}, {"column:0", `null`, ``}, {"skip:1", `[1,2]`, `[2]`}, {"first:3", `[1,2]`, ``},
	{"sum", `[["99999999999999999999",2],[-3]]`, `99999999999999999998`}, {"sum", `["win"]`, ``}, {"max", `[[-4],[-2,-3]]`, `-2`}, {"max", `[]`, ``},
	{"total:3", `[["1","2"],["2","2"]]`, `[["1","2"]]`}, {"tally", `["a",true,"a",null]`, `{"a":2,"null":1,"true":1}`},
	{"diagonal", `[[1,2],[3,4]]`, `[1,4]`}, {"antidiagonals", `[[1,2],[3,4]]`, `[1,2,3]`}, {"antidiagonals", `[[1,2]]`, ``},
	{"partners", `[[0,0],[1,2],[4,7]]`, `[0,2,1]`}, {"partners", `[[0,1],[0,2]]`, ``},
}

func TestReducers(t *testing.T) {
	for _, c := range reductions {
		f, err := parseReducer(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := f(value(c[1])); (err != nil) != (c[2] == "") || err == nil && string(got) != c[2] {
			t.Errorf("%s of %s is %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func FuzzReducers(f *testing.F) {
	for _, c := range reductions {
		f.Add(c[0], c[1])
	}
	f.Fuzz(func(t *testing.T, step, input string) {
		if reduce, err := parseReducer(step); err == nil && json.Valid([]byte(input)) {
			if got, err := reduce(value(input)); err == nil && (!json.Valid(got) || firstDifference("", got, got, false) != nil) {
				t.Errorf("%s of %s is %s", step, input, got)
			}
		}
	})
}
