package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/exhaust/exhaust/encode"
	"github.com/exhaust/exhaust/enumerate"
)

func (a *app) diceEncodeCommand() *cobra.Command {
	var (
		flags      questionFlags
		format     formatFlag
		noSymmetry bool
	)
	cmd := &cobra.Command{
		Use:   "encode",
		Short: "Write the formula that is satisfiable if and only if a set exists",
		Example: `  exhaust dice encode --at-least 22/36 --format dimacs | cadical
  exhaust dice encode --graph five-elements --values 1..7 --format opb | clasp`,
		Args: noArgs,
	}
	cmd.RunE = a.do(func(ctx context.Context, o enumerate.Options, _ []string) error {
		name, err := format.choose(a.json)
		if err != nil {
			return err
		}
		q, err := flags.question(ctx, cmd)
		if err != nil {
			return err
		}
		e, err := encode.Dice(ctx, q, encode.Options{NoSymmetry: noSymmetry, MaxMemory: o.MaxMemory})
		if err != nil {
			return err
		}
		if name == "opb" {
			return e.Formula.WriteOPB(stoppable{ctx, a.out})
		}
		cnf, err := e.CNF(ctx)
		if err != nil {
			return err
		}
		return cnf.WriteDIMACS(stoppable{ctx, a.out})
	})
	flags.add(cmd)
	format.add(cmd, "opb", "dimacs")
	cmd.Flags().BoolVar(&noSymmetry, "no-symmetry", false, noSymmetryHelp)
	return cmd
}
