package verify

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/exhaust/exhaust/internal/guesslang"
)

const (
	maxKripkeWork  = 50_000_000 // expressions evaluated
	maxKripkeFacts = 4_000_000  // remembered by one model
)

// kripke evaluates expressions in one world at a time. A world is its number
// among the candidates. After an error, values mean nothing.
type kripke struct {
	*guesslang.Program
	ctx     context.Context
	strides []int
	marks   map[int64]*model
	work    int
	err     error
}

// A model is the worlds that are left, and what has been revealed in each.
type model struct {
	worlds []int
	heard  map[int]string
	alike  map[int]map[string][]int // by agent and by what the agent sees and hears
	facts  map[fact]bool
}

// A fact is a claim about knowledge in a world.
type fact struct {
	claim *guesslang.Node
	world int
}

func newModel(worlds []int, heard map[int]string) *model {
	return &model{worlds, heard, map[int]map[string][]int{}, map[fact]bool{}}
}

func (k *kripke) fail(err error) {
	if k.err == nil {
		k.err = err
	}
}

func (k *kripke) spend() {
	if k.work++; k.work > maxKripkeWork {
		k.fail(ErrGuessReach)
	} else if k.work%4096 == 1 {
		k.fail(k.ctx.Err())
	}
}

func (k *kripke) slot(world, slot int) int64 {
	s := k.Slots[slot]
	index := int64(world/k.strides[s.Dimension]) % k.Sizes[s.Dimension]
	if s.Table != nil {
		return s.Table[index]
	}
	return s.Low + index
}

func (k *kripke) values(m *model, nodes []*guesslang.Node, world int) string {
	var out []byte
	for _, n := range nodes {
		out = append(strconv.AppendInt(out, k.eval(m, n, world), 10), ',')
	}
	return string(out)
}

// possible returns the worlds that an agent cannot tell from a given one.
func (k *kripke) possible(m *model, agent, world int) []int {
	view := func(w int) string { return k.values(m, k.Agents[agent].Sees, w) + m.heard[w] }
	if m.alike[agent] == nil {
		m.alike[agent] = map[string][]int{}
		for _, w := range m.worlds {
			v := view(w)
			m.alike[agent][v] = append(m.alike[agent][v], w)
		}
	}
	return m.alike[agent][view(world)]
}

func (k *kripke) eval(m *model, n *guesslang.Node, world int) int64 {
	if k.spend(); k.err != nil {
		return 0
	}
	arg := func(i int) int64 { return k.eval(m, n.Args[i], world) }
	switch n.Op {
	case guesslang.Const:
		return n.Value
	case guesslang.Var:
		return k.slot(world, int(n.Value))
	case guesslang.Fail:
		k.fail(errors.New(n.Why))
		return 0
	case guesslang.Not:
		return 1 - arg(0)
	case guesslang.And:
		return guesslang.Bit(arg(0) == 1 && arg(1) == 1)
	case guesslang.Or:
		return guesslang.Bit(arg(0) == 1 || arg(1) == 1)
	case guesslang.If:
		return arg(2 - int(arg(0)))
	case guesslang.Equal:
		return guesslang.Bit(arg(0) == arg(1))
	case guesslang.Less:
		return guesslang.Bit(arg(0) < arg(1))
	case guesslang.AtMost:
		return guesslang.Bit(arg(0) <= arg(1))
	case guesslang.Min:
		return min(arg(0), arg(1))
	case guesslang.Max:
		return max(arg(0), arg(1))
	case guesslang.At:
		return k.eval(k.marks[n.Value], n.Args[0], world)
	case guesslang.Knows, guesslang.Everyone, guesslang.Common:
		return guesslang.Bit(k.known(m, n, world))
	}
	return k.arithmetic(n.Op, big.NewInt(arg(0)), big.NewInt(arg(1)))
}

func (k *kripke) arithmetic(op guesslang.Op, a, b *big.Int) int64 {
	result := new(big.Int)
	switch {
	case op == guesslang.Add:
		result.Add(a, b)
	case op == guesslang.Sub:
		result.Sub(a, b)
	case op == guesslang.Mul:
		result.Mul(a, b)
	case op == guesslang.Gcd:
		result.GCD(nil, nil, a, b)
	case b.Sign() == 0:
		k.fail(errors.New("division by zero"))
	default:
		ratio := new(big.Rat).SetFrac(a, b)
		if result.Div(ratio.Num(), ratio.Denom()); op == guesslang.Mod {
			result.Sub(a, result.Mul(result, b))
		}
	}
	if !result.IsInt64() {
		k.fail(errors.New("overflow"))
	}
	return result.Int64()
}

// known judges a claim about knowledge. Values are known if they are the same in
// every possible world. A claim is known to depth d if it holds in every world
// within d steps, each a step between worlds that some agent cannot tell apart,
// and is common knowledge if that is so for every d.
func (k *kripke) known(m *model, n *guesslang.Node, world int) bool {
	holds, ok := m.facts[fact{n, world}]
	if ok {
		return holds
	} else if len(m.facts) > maxKripkeFacts {
		k.fail(ErrGuessReach)
	}
	if n.Op == guesslang.Knows {
		here := k.values(m, n.Args, world)
		holds = !slices.ContainsFunc(k.possible(m, n.Agents[0], world), func(w int) bool { return k.values(m, n.Args, w) != here })
	} else {
		holds = k.holdsAround(m, n, world)
	}
	m.facts[fact{n, world}] = holds
	return holds
}

func (k *kripke) holdsAround(m *model, n *guesslang.Node, world int) bool {
	steps := map[int]int64{world: 0}
	for queue := []int{world}; len(queue) > 0; queue = queue[1:] {
		w := queue[0]
		if k.eval(m, n.Args[0], w) == 0 {
			return false
		} else if n.Op == guesslang.Everyone && steps[w] == n.Value {
			continue
		}
		for _, agent := range n.Agents {
			for _, other := range k.possible(m, agent, w) {
				if _, reached := steps[other]; !reached {
					steps[other], queue = steps[w]+1, append(queue, other)
				}
				k.spend()
			}
		}
	}
	return true
}
