package guesslang

import "slices"

const thatOrWhether = "write knows that, or knows whether, before a claim"

func (c *compiler) modal(at Pos, op Op, value int64, agents []int, args ...*Node) *Node {
	n := Node{Op: op, Type: Truth, Value: value, Agents: agents, Args: args, Pos: at, Range: Interval{High: 1}}
	n.Range.MayFail = slices.ContainsFunc(args, func(arg *Node) bool { return arg.Range.MayFail })
	if op == At {
		n.latest = value
	}
	return c.intern(n)
}

func (c *compiler) recall(r *recall) *Node {
	mark, ok := c.marks[r.Mark.Text]
	if !ok {
		c.fail(r.Mark.Pos, "no earlier point is called %s; use start, or name one above with: mark %[1]s", r.Mark.Text)
	}
	body := c.truth(r.Body)
	if body.latest > mark {
		c.fail(r.Mark.Pos, "what is judged at %s cannot speak of a later point; bracket each at with its own claim", r.Mark.Text)
	}
	c.Recalled[mark] = true
	return c.modal(r.Mark.Pos, At, mark, nil, body)
}

// agentsOf returns the agent that a names, or all of a family. If the index is
// not the family's, it returns the failure instead.
func (c *compiler) agentsOf(at Pos, a *atom) (agents []int, failure *Node) {
	if a == nil || a.Name == "" || a.Args != nil || c.resolve(a).agents == nil {
		c.fail(at, "an agent is needed here; declare one above, as in: agent A sees x")
	}
	s := c.resolve(a)
	if a.Index == nil {
		return s.family, nil
	} else if !s.array {
		c.fail(at, "%s is one agent; remove the index", a.Name)
	}
	index := c.expr(a.Index)
	if len(index) == 1 {
		c.fixed(a.Index.Pos, index[0])
		if agent, ok := s.agents[index[0]]; ok {
			return []int{agent}, nil
		}
	}
	return nil, c.failure(a.Index.Pos, Truth, "no agent of "+a.Name+" has this index; guard it with if, and or where")
}

// group returns the listed agents, or all of them without a list.
func (c *compiler) group(at Pos, among *list) []int {
	var agents []int
	if among == nil {
		for i := range c.Agents {
			agents = append(agents, i)
		}
	} else {
		c.each(among, func(e *expr, guard *Node) {
			c.fixed(e.Pos, guard)
			some, failure := c.agentsOf(e.Pos, e.atom())
			if failure != nil {
				c.fixed(e.Pos, failure)
			}
			c.spend(at, len(some))
			agents = append(agents, some...)
		})
	}
	if agents == nil {
		c.fail(at, "there is no agent in this group; declare one above, as in: agent A sees x")
	}
	c.spend(at, len(agents)/8)
	slices.Sort(agents)
	return slices.Compact(agents)
}

func (c *compiler) agentKnows(who *sum, k *knows) *Node {
	a := who.atom()
	agents, failure := c.agentsOf(who.Pos, a)
	if failure != nil {
		return failure
	} else if a.Index == nil && c.resolve(a).array {
		c.fail(who.Pos, "%s is a family of agents; pick one, as in %[1]s[1], or write: everyone in {%[1]s} knows ...", a.Name)
	}
	return c.eachKnows(agents, k)[0]
}

func (c *compiler) groupKnows(at Pos, g *group) *Node {
	agents, k := c.group(at, g.Among), g.Knows
	switch {
	case g.Who == "someone":
		return c.some(at, c.eachKnows(agents, k)...)
	case k.Denied:
		c.fail(k.Pos, "this can be read in two ways; write not everyone knows, or not someone knows")
	case k.That == nil:
		return c.all(at, c.eachKnows(agents, k)...)
	}
	depth := int64(1)
	if k.Depth != nil {
		if depth = c.fixed(k.Depth.Pos, c.number(k.Depth)); depth < 0 {
			return c.failure(k.Depth.Pos, Truth, "the depth is negative; give 0 or more")
		}
	}
	return c.modal(at, Everyone, depth, agents, c.claim(k.That))
}

// eachKnows returns the claim k about each agent.
func (c *compiler) eachKnows(agents []int, k *knows) []*Node {
	if k.Depth != nil {
		c.fail(k.Depth.Pos, "a depth belongs only in: everyone knows to depth k that ...")
	}
	op, depth := Knows, int64(0)
	var args []*Node
	switch {
	case k.That != nil:
		op, depth, args = Everyone, 1, []*Node{c.claim(k.That)}
	case k.Whether != nil:
		args = []*Node{c.claim(k.Whether)}
	default:
		args = c.sum(k.Value)
		if len(args) == 1 && args[0].Type == Truth && args[0].Op != Var && k.Value.First.Index == nil {
			c.fail(k.Value.Pos, "this is a claim; %s", thatOrWhether)
		}
	}
	out := make([]*Node, len(agents))
	for i, agent := range agents {
		c.spend(k.Pos, 1+len(args)/8)
		if out[i] = c.modal(k.Pos, op, depth, []int{agent}, args...); k.Denied {
			out[i] = c.node(k.Pos, Not, out[i])
		}
	}
	return out
}

// endsOpen reports whether e ends with "that ..." or "whether ..." outside
// brackets, so that a connective after it could belong inside or outside.
func (e *clause) endsOpen() bool {
	var k *knows
	switch {
	case e.Not != nil:
		return e.Not.endsOpen()
	case e.Common != nil:
		return !e.Common.That.bracketed()
	case e.Group != nil:
		k = e.Group.Knows
	case e.Relation != nil:
		k = e.Relation.Knows
	}
	return k != nil && (k.That != nil && !k.That.bracketed() || k.Whether != nil && !k.Whether.bracketed())
}

func (e *clause) bracketed() bool {
	a := (&expr{First: e}).atom()
	return a != nil && a.Tuple != nil
}
