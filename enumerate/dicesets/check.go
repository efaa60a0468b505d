package dicesets

import (
	"context"
	"math/big"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/puzzle/dice"
	"github.com/exhaust/exhaust/results"
	"github.com/exhaust/exhaust/verify"
)

// Check plays given dice against each other, reports what kind of set they are,
// and tests the claim, if there is one. A false claim is no error: it gives an
// answer whose status is None.
func Check(ctx context.Context, c dice.Check, o enumerate.Options) (*results.DiceCheck, error) {
	c, err := c.Normalise()
	if err != nil {
		return nil, err
	}
	k := &inspection{DiceCheck: results.DiceCheck{Question: c, Status: results.Found}, o: o.WithDefaults()}
	if err := k.refuseIfTooLarge(); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{k.play, k.testClaim, k.describe} {
		if err := step(ctx); err != nil && ctx.Err() != nil {
			return &results.DiceCheck{Question: c, Status: results.Unknown}, ctx.Err()
		} else if err != nil {
			return nil, err
		}
	}
	return &k.DiceCheck, nil
}

// An inspection is a check under way.
type inspection struct {
	results.DiceCheck
	o enumerate.Options
}

// eachDie does some work for every die, on all cores.
func (k *inspection) eachDie(ctx context.Context, task string, work func(i int) error) error {
	var (
		group errgroup.Group
		done  atomic.Int64
	)
	group.SetLimit(k.o.Jobs)
	n := len(k.Question.Dice)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error {
			err := work(i)
			k.o.Progress(enumerate.Progress{Task: task, Done: done.Add(1), Total: int64(n)})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func squareTable[T any](n int) [][]T {
	rows := make([][]T, n)
	for i := range rows {
		rows[i] = make([]T, n)
	}
	return rows
}

// play fills in the tables.
func (k *inspection) play(ctx context.Context) error {
	c, n := k.Question, len(k.Question.Dice)
	s := &results.DiceSet{Names: c.Names, Dice: c.Dice, Wins: squareTable[int](n), Ties: squareTable[int](n), Arcs: c.Claim.Graph.Arcs()}
	k.Set = s
	err := k.eachDie(ctx, "playing the dice", func(i int) error {
		for j, other := range c.Dice[:i+1] {
			s.Wins[i][j], s.Wins[j][i] = verify.Wins(c.Dice[i], other), verify.Wins(other, c.Dice[i])
			ties := len(c.Dice[i])*len(other) - s.Wins[i][j] - s.Wins[j][i]
			s.Ties[i][j], s.Ties[j][i] = ties, ties
		}
		return nil
	})
	if err == nil && c.Rolls > 0 {
		k.RollWins, k.RollTies, err = k.playRolls(ctx, c.Rolls)
	}
	return err
}

// A score counts the outcomes of one die against another.
type score struct{ wins, losses, total *big.Int }

func scoreIn(wins, ties [][]*big.Int, i, j int) score {
	total := new(big.Int).Add(wins[i][j], wins[j][i])
	return score{wins[i][j], wins[j][i], total.Add(total, ties[i][j])}
}

// score returns the score on the number of rolls that was asked for.
func (k *inspection) score(i, j int) score {
	if k.RollWins != nil {
		return scoreIn(k.RollWins, k.RollTies, i, j)
	}
	s := k.Set
	return score{big.NewInt(int64(s.Wins[i][j])), big.NewInt(int64(s.Wins[j][i])), big.NewInt(int64(len(s.Dice[i]) * len(s.Dice[j])))}
}

func (s score) beats(rule dice.Rule) bool {
	return s.wins.Cmp(s.losses) > 0 && (rule == dice.Plurality || new(big.Int).Lsh(s.wins, 1).Cmp(s.total) > 0)
}

// compare orders scores by their chance of winning.
func (s score) compare(t score) int {
	return new(big.Int).Mul(s.wins, t.total).Cmp(new(big.Int).Mul(t.wins, s.total))
}

// describe finds the best replies, the cycles and the opponents that can be beaten.
func (k *inspection) describe(ctx context.Context) error {
	n, rule := len(k.Set.Dice), k.Question.Claim.Rule
	beats, leads := newBeatGraph(n), newBeatGraph(n)
	k.BestReplies = make([]int, n)
	for i := range k.BestReplies {
		k.BestReplies[i] = -1
	}
	for i := range n {
		if err := ctx.Err(); err != nil {
			return err
		}
		for j := range n {
			s := k.score(i, j)
			if s.beats(dice.Plurality) {
				leads.add(i, j)
			}
			if !s.beats(rule) {
				continue
			}
			beats.add(i, j)
			if best := k.BestReplies[j]; best < 0 || s.compare(k.score(best, j)) > 0 {
				k.BestReplies[j] = i
			}
			if k.Question.Claim.Graph.Order() == 0 {
				k.Set.Arcs = append(k.Set.Arcs, dice.Arc{From: i, To: j})
			}
		}
	}
	k.Cycles, k.CyclesComplete = beats.cycles(ctx, maxCycles, maxCycleSteps)
	if len(k.Cycles) == 0 && rule == dice.Majority {
		if other, _ := leads.cycles(ctx, 1, maxCycleSteps); len(other) > 0 {
			k.Note = "With --rule plurality, under which a die need only win more often than it loses, the dice do form a cycle."
		}
	}
	k.o.Progress(enumerate.Progress{Task: "trying opponents"})
	k.Opponents, k.Unbeaten = beats.opponents(ctx, maxOpponentSteps)
	return ctx.Err()
}
