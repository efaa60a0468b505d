package guesslang

import (
	"fmt"
	"strconv"

	"github.com/exhaust/exhaust/internal/textio"
)

// An expression compiles to a slice of nodes: one for a plain value, and more
// for a tuple or a whole array.

// one checks that values is a single value of type t.
func (c *compiler) one(at Pos, t Type, values []*Node) *Node {
	if len(values) != 1 {
		c.fail(at, "this is %d values where %v is needed; pick one, or use sum, count, all or some", len(values), t)
	}
	if n := values[0]; n.Type != t {
		mend := map[Type]string{Truth: "compare it with something, as in: x = 1", Number: "use count(...) or if ... then ... else to get one"}[t]
		c.fail(at, "this is %v where %v is needed; %s", n.Type, t, mend)
	}
	return values[0]
}

func (c *compiler) truth(e *expr) *Node { return c.one(e.Pos, Truth, c.expr(e)) }

func (c *compiler) claim(e *clause) *Node { return c.one(e.Pos, Truth, c.clause(e)) }

func (c *compiler) number(s *sum) *Node { return c.one(s.Pos, Number, c.sum(s)) }

// nest enters one level of nesting, and returns the function that leaves it.
func (c *compiler) nest(at Pos) func() {
	if c.depth++; c.depth > MaxNesting {
		c.fail(at, "this is nested more than %d deep, which is the limit; for deep knowledge use: everyone knows to depth k that ...", MaxNesting)
	}
	return func() { c.depth-- }
}

// expr applies the connectives: and binds tightest, then or, then implies,
// which groups to the right.
func (c *compiler) expr(e *expr) []*Node {
	if e.Rest == nil {
		return c.clause(e.First)
	}
	var cases, alternatives []*Node
	conjuncts, previous := []*Node{c.claim(e.First)}, e.First
	for _, next := range e.Rest {
		if previous.endsOpen() {
			c.fail(next.Pos, "it is unclear whether this %q is part of what is known; write (A knows that p) %[1]s q, or A knows that (p %[1]s q)", next.Op)
		}
		if next.Op != "and" {
			alternatives, conjuncts = append(alternatives, c.all(e.Pos, conjuncts...)), nil
		}
		if next.Op == "implies" {
			cases, alternatives = append(cases, c.node(e.Pos, Not, c.some(e.Pos, alternatives...))), nil
		}
		conjuncts, previous = append(conjuncts, c.claim(next.Clause)), next.Clause
	}
	return []*Node{c.some(e.Pos, append(append(cases, alternatives...), c.all(e.Pos, conjuncts...))...)}
}

func (c *compiler) clause(e *clause) []*Node {
	defer c.nest(e.Pos)()
	switch {
	case e.Not != nil:
		return []*Node{c.node(e.Pos, Not, c.claim(e.Not))}
	case e.At != nil:
		return []*Node{c.recall(e.At)}
	case e.Common != nil:
		return []*Node{c.modal(e.Pos, Common, 0, c.group(e.Pos, e.Common.Among), c.claim(e.Common.That))}
	case e.Group != nil:
		return []*Node{c.groupKnows(e.Pos, e.Group)}
	case e.If != nil:
		test, then, otherwise := c.truth(e.If.Test), c.expr(e.If.Then), c.expr(e.If.Else)
		c.alike(e.If.Else.Pos, then, otherwise)
		out := make([]*Node, len(then))
		for i := range out {
			out[i] = c.node(e.Pos, If, test, then[i], otherwise[i])
		}
		return out
	}
	return c.relation(e.Relation)
}

func (c *compiler) relation(r *relation) []*Node {
	if r.Knows != nil {
		return []*Node{c.agentKnows(r.Left, r.Knows)}
	}
	at, left := r.Left.Pos, c.sum(r.Left)
	switch {
	case r.In != nil:
		return []*Node{c.member(at, left, r.In)}
	case r.NotIn != nil:
		return []*Node{c.node(at, Not, c.member(at, left, r.NotIn))}
	case r.Compare == nil:
		return left
	}
	var links []*Node
	for _, link := range r.Compare {
		right := c.sum(link.Right)
		var n *Node
		switch link.Op {
		case "=":
			n = c.equal(link.Pos, left, right)
		case "!=":
			n = c.node(link.Pos, Not, c.equal(link.Pos, left, right))
		default:
			a, b, op := c.one(at, Number, left), c.one(link.Right.Pos, Number, right), Less
			if link.Op[0] == '>' {
				a, b = b, a
			}
			if len(link.Op) == 2 {
				op = AtMost
			}
			n = c.node(link.Pos, op, a, b)
		}
		links, at, left = append(links, n), link.Right.Pos, right
	}
	return []*Node{c.all(at, links...)}
}

func (c *compiler) alike(at Pos, a, b []*Node) {
	if len(a) != len(b) {
		c.fail(at, "one side has %d values and the other has %d; give both as many", len(a), len(b))
	}
	for i := range a {
		if a[i].Type != b[i].Type {
			c.fail(at, "one side is %v and the other is %v; give both one type", a[i].Type, b[i].Type)
		}
	}
}

func (c *compiler) equal(at Pos, a, b []*Node) *Node {
	c.alike(at, a, b)
	pairs := make([]*Node, len(a))
	for i := range a {
		pairs[i] = c.node(at, Equal, a[i], b[i])
	}
	return c.all(at, pairs...)
}

func (c *compiler) member(at Pos, values []*Node, d *domain) *Node {
	if d.Set == nil {
		return c.between(at, c.one(at, Number, values), c.number(d.Low), c.number(d.High))
	}
	var cases []*Node
	for _, e := range c.elements(d.Set) {
		cases = append(cases, c.all(at, e.guard, c.equal(e.source.Pos, values, e.values)))
	}
	return c.some(at, cases...)
}

var operators = map[string]Op{"+": Add, "-": Sub, "*": Mul, "/": Div, "%": Mod}

// sum applies arithmetic from left to right, products before sums.
func (c *compiler) sum(s *sum) []*Node {
	if s.Rest == nil {
		return c.signed(s.First)
	}
	var total *Node
	var pending *operation
	term := c.one(s.Pos, Number, c.signed(s.First))
	settle := func() *Node {
		if pending == nil {
			return term
		}
		return c.node(pending.Pos, operators[pending.Op], total, term)
	}
	for _, o := range s.Rest {
		right := c.one(o.Right.Pos, Number, c.signed(o.Right))
		if op := operators[o.Op]; op == Add || op == Sub {
			total = settle()
			pending, term = o, right
		} else {
			term = c.node(o.Pos, op, term, right)
		}
	}
	return []*Node{settle()}
}

func (c *compiler) signed(a *atom) []*Node {
	values := c.atom(a)
	c.spend(a.Pos, max(1, len(values)))
	if a.Minus {
		return []*Node{c.node(a.Pos, Sub, c.constant(Number, 0), c.one(a.Pos, Number, values))}
	}
	return values
}

func (c *compiler) atom(a *atom) []*Node {
	switch {
	case a.Int != "":
		value, err := strconv.ParseInt(a.Int, 10, 64)
		if err != nil {
			c.fail(a.Pos, "overflow: %s does not fit in 64 bits; use smaller numbers", textio.Quote(a.Int))
		}
		return []*Node{c.constant(Number, value)}
	case a.Truth != "":
		return []*Node{c.constant(Truth, Bit(a.Truth == "true"))}
	case a.Tuple != nil:
		return c.flat(a.Tuple)
	}
	if s := c.lookup(a.Name); a.Args != nil && (s == nil || s.macro == nil) {
		if n := c.function(a); n != nil {
			return []*Node{n}
		}
		c.fail(a.Pos, "%s is not a function; there are sum, product, count, all, some, min, max, abs, gcd and those that let defines", textio.Quote(a.Name))
	}
	s := c.resolve(a)
	switch {
	case s.agents != nil:
		c.fail(a.Pos, "%s is an agent and has no value; write, for example: %[1]s knows x", a.Name)
	case a.Index != nil && !s.array:
		c.fail(a.Pos, "%s is not an array; remove the index", a.Name)
	case a.Index != nil:
		return []*Node{c.element(a, s)}
	case s.macro != nil:
		return c.expand(a, s)
	}
	return s.values
}

func (c *compiler) element(a *atom, s *symbol) *Node {
	at, index := a.Index.Pos, c.one(a.Index.Pos, Number, c.expr(a.Index))
	last := s.first + int64(len(s.values)-1)
	var pick func(from, to int) *Node // halves the elements, for an index that depends on the world
	pick = func(from, to int) *Node {
		if c.spend(at, 1); from == to {
			return s.values[from]
		}
		middle := (from + to) / 2
		return c.node(at, If, c.node(at, AtMost, index, c.constant(Number, s.first+int64(middle))), pick(from, middle), pick(middle+1, to))
	}
	if index.Op == Const && s.first <= index.Value && index.Value <= last {
		return s.values[index.Value-s.first]
	}
	outside := c.failure(at, s.values[0].Type, fmt.Sprintf("the index is outside %s[%d..%d]; guard it with if, and or where", a.Name, s.first, last))
	if index.Op == Const {
		return outside
	}
	return c.node(at, If, c.between(at, index, c.constant(Number, s.first), c.constant(Number, last)), pick(0, len(s.values)-1), outside)
}

// expand writes out a definition. It sees only earlier names, so it cannot recurse.
func (c *compiler) expand(a *atom, s *symbol) []*Node {
	var args []element
	if a.Args != nil {
		args = c.sure(a.Args)
	}
	if len(args) != len(s.macro.Params) {
		c.fail(a.Pos, "%s is given %d arguments, and its definition on line %d has %d", a.Name, len(args), s.at.Line, len(s.macro.Params))
	}
	locals, visible := c.locals, c.visible
	defer func() { c.locals, c.visible = locals, visible }()
	c.locals, c.visible = nil, s.order
	for i, arg := range args {
		c.locals = &local{s.macro.Params[i].Text, arg.values, c.locals}
	}
	return c.expr(s.macro.Value)
}

// atom returns the atom that makes up the whole of e, or nil.
func (e *expr) atom() *atom {
	r := e.First.Relation
	if e.Rest != nil || r == nil || r.Knows != nil || r.In != nil || r.NotIn != nil || r.Compare != nil {
		return nil
	}
	return r.Left.atom()
}

func (s *sum) atom() *atom {
	if s.Rest != nil || s.First.Minus {
		return nil
	}
	return s.First
}
