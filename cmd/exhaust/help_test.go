package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"])+`)
	shellQuoted = regexp.MustCompile(`'([^']*)'|"((?:[^"\\]|\\.)*)"`)
	shellEnd    = regexp.MustCompile(`^(?:\d?[<>]|[|&;#])`)
)

// calls returns the arguments of each call of exhaust in some lines of shell.
func calls(script string) (found [][]string) {
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		inside := false
		for _, word := range shellWord.FindAllString(line, -1) {
			switch {
			case shellEnd.MatchString(word):
				inside = false
			case inside:
				found[len(found)-1] = append(found[len(found)-1], shellQuoted.ReplaceAllString(word, "$1$2"))
			case word == "exhaust":
				found, inside = append(found, nil), true
			}
		}
	}
	return found
}

func TestCalls(t *testing.T) {
	got := calls("echo 'exhaust x' | exhaust a --graph 'A>B, B>C' > out # why\nexhaust b \\\n --c=\"d e\"")
	if want := [][]string{{"a", "--graph", "A>B, B>C"}, {"b", "--c=d e"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	commands := []*cobra.Command{newApp().rootCommand()}
	for i := 0; i < len(commands); i++ {
		cmd := commands[i]
		commands = append(commands, cmd.Commands()...)
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			shown := false
			for _, args := range calls(cmd.Example) {
				called, rest, err := newApp().rootCommand().Find(args)
				if err == nil {
					err = called.ParseFlags(rest)
				}
				if err == nil {
					err = called.ValidateArgs(called.Flags().Args())
				}
				if err == nil {
					err = called.ValidateFlagGroups()
				}
				if err != nil || called.HasSubCommands() {
					t.Errorf("exhaust %q is not a whole, valid command: %v", args, err)
					continue
				}
				shown = shown || strings.HasPrefix(called.CommandPath(), cmd.CommandPath())
			}
			if !shown {
				t.Errorf("its help has no example of it: %q", cmd.Example)
			}
		})
	}
}
