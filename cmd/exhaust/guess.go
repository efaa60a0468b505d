package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/guess"
)

func (a *app) guessCommand() *cobra.Command {
	return group("guess", "Guessing puzzles: who knows what, and when",
		`  exhaust guess sum --turn 6 --number 144
  exhaust guess islanders --blue 100 --red 900
  exhaust guess run cheryl`,
		a.guessSumCommand(), a.guessIslandersCommand(), a.guessRunCommand())
}

// flagsOnly refuses arguments, and shows the flags to give instead.
func flagsOnly(flags string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("unexpected argument %s; give flags, as in: %s %s", textio.Quote(args[0]), cmd.CommandPath(), flags)
		}
		return nil
	}
}

func (a *app) guessIslandersCommand() *cobra.Command {
	q := guess.Islanders{AtLeast: 1}
	cmd := &cobra.Command{
		Use:   "islanders --blue N --red N",
		Short: "Find the days on which the blue-eyed islanders and the rest leave",
		Long: `Each islander sees the eyes of all the others, and leaves, in public, on the
first day on which they know their own colour. Before day 1 a visitor tells
everyone that at least one islander has blue eyes.`,
		Example: `  exhaust guess islanders --blue 100 --red 900
  exhaust guess islanders --blue 100 --red 900 --at-least 50 --open-colours`,
		Args: flagsOnly("--blue 100 --red 900"),
		RunE: a.do(func(ctx context.Context, o enumerate.Options, _ []string) error {
			return a.print(worlds.Islanders(ctx, q, o))
		}),
	}
	flags := cmd.Flags()
	flags.Var((*whole)(&q.Blue), "blue", "islanders with blue eyes")
	flags.Var((*whole)(&q.Red), "red", "islanders with red eyes")
	flags.Var((*whole)(&q.AtLeast), "at-least", "the visitor says that at least `K` are blue; with 0 nothing is said")
	flags.BoolVar(&q.OpenColours, "open-colours", false, "it is not common knowledge that everyone is blue or red")
	return cmd
}
