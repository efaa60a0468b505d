package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/positions"
	"github.com/exhaust/exhaust/internal/textio"
	"github.com/exhaust/exhaust/puzzle/game"
	"github.com/exhaust/exhaust/results"
)

func (a *app) gameSolve(f *gameFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve [PILE...]",
		Short: "Say who wins from a position, and list every winning move",
		Long: `Say whether the player to move wins, and list the positions that winning moves
lead to. With no piles, read one position a line from stdin.`,
		Example: `  exhaust game solve 10 13
  exhaust game solve --game nim --misere 3 4 5
  exhaust game solve --json < positions.txt`,
		Args: cobra.ArbitraryArgs,
	}
	cmd.Flags().StringVar(&f.Engine, "engine", "", gameEngineHelp)
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// A negative pile looks like a flag.
		if _, word, ok := strings.Cut(err.Error(), "' in -"); ok && strings.IndexAny(word, ".0123456789") == 0 {
			return fmt.Errorf("the pile %s is negative; give 0 or more", textio.Quote("-"+word))
		}
		return cmd.Parent().FlagErrorFunc()(cmd, err)
	})
	return a.gameAction(cmd, f, func(ctx context.Context, o enumerate.Options, args []string) (err error) {
		if len(args) == 0 || len(args) == 1 && args[0] == "-" {
			return a.solveLines(ctx, f.Question, o)
		}
		if f.Position, err = game.ParsePosition(strings.Join(args, " ")); err != nil {
			return err
		}
		if len(f.Position) == 0 {
			return errors.New("the position has no piles; give them as in 'exhaust game solve 10 13'")
		}
		return a.print(positions.Solve(ctx, f.Question, o))
	})
}

// solveLines answers each position on stdin with one line. A bad line gets a
// line too, so that the answers stay in step with the positions.
func (a *app) solveLines(ctx context.Context, q game.Question, o enumerate.Options) error {
	solver, err := positions.NewSolver(q, o)
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "exhaust: type one position a line, such as 10 13; end with Ctrl-D")
	}
	in, err := open(ctx, "-")
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	var outcome error
	empty := true
	for line, err := range textio.Lines(flushingReader{in, a.out}) {
		if err != nil {
			return fmt.Errorf("stdin: %w", err)
		}
		var answer results.GameSolution
		p, err := game.ParsePosition(line.Text)
		if err == nil && len(p) == 0 {
			continue
		} else if err == nil {
			answer, err = solver.Solve(ctx, p)
		}
		if empty = false; err == nil || cutShort(err) || errors.Is(err, enumerate.ErrFault) {
			if err := a.print(answer, err); err != nil {
				return err
			}
			continue
		}
		outcome = exitBadInput
		fmt.Fprintf(os.Stderr, "exhaust: stdin, line %d: %v\n", line.Number, err)
		if err := a.writeBadLine(line.Number, err); err != nil {
			return err
		}
	}
	if empty {
		fmt.Fprintln(os.Stderr, "exhaust: stdin held no position; give one a line, or the piles as arguments")
	}
	return outcome
}

// writeBadLine writes the line that stands for an input line without an answer.
func (a *app) writeBadLine(number int, cause error) error {
	if a.json {
		return results.WriteLineError(a.out, number, cause)
	}
	_, err := fmt.Fprintf(a.out, "error on line %d\n", number)
	return err
}

// A flushingReader sends the answers so far before it waits for more input.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
