package guesslang

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/exhaust/exhaust/internal/textio"
)

// A compiler turns a syntax tree into a Program.
type compiler struct {
	*Program
	scanner *scanner
	set     map[string]int64
	nodes   map[string]*Node
	yes, no *Node

	globals map[string]*symbol
	locals  *local
	visible int // a definition's body sees only the globals declared before it
	marks   map[string]int64
	given   []*Node
	talking bool // whether the conversation has begun

	terms, depth int
}

// A symbol is what a global name stands for.
type symbol struct {
	order  int
	at     Pos
	values []*Node // a parameter, a named value, a variable or an array's elements
	array  bool
	first  int64
	agents map[*Node]int // by index; a lone agent is under nil
	family []int
	macro  *definition
}

// A local is a name bound by "for" or by a definition's parameters.
type local struct {
	name   string
	values []*Node
	outer  *local
}

// refusal carries a compile error up to Compile.
type refusal struct{ error }

// Compile reads a puzzle. Errors call it name, and set overrides its parameters.
func Compile(name, text string, set map[string]int64) (p *Program, err error) {
	if len(text) > MaxText {
		return nil, fmt.Errorf("%s is longer than the limit of %d bytes; use for to write it shorter", printable(name), MaxText)
	}
	s := &scanner{Source: &Source{name, textio.Fold(Tidy(text))}}
	if err := s.checkVersion(); err != nil {
		return nil, err
	}
	if err := s.scan(); err != nil {
		return nil, err
	}
	file, err := s.parse()
	if err != nil {
		return nil, err
	}
	defer func() {
		if r := recover(); r != nil {
			failure, ok := r.(refusal)
			if !ok {
				panic(r)
			}
			p, err = nil, failure.error
		}
	}()
	c := &compiler{
		Program: &Program{Source: s.Source, Recalled: []bool{false}},
		scanner: s, set: set, visible: MaxTerms,
		nodes: map[string]*Node{}, globals: map[string]*symbol{}, marks: map[string]int64{"start": 0},
	}
	c.yes, c.no = c.constant(Truth, 1), c.constant(Truth, 0)
	c.file(file)
	return c.Program, c.checkSet()
}

func (c *compiler) file(file *block) {
	start := Pos{Line: 1, Column: 1}
	for i, s := range file.Statements {
		switch {
		case s.Version != nil:
			if i > 0 || *s.Version != "1" {
				c.fail(s.Pos, "the version goes on the first line of code, as: version %d", Version)
			}
		case s.Param != nil:
			c.param(s.Param)
		case s.Let != nil:
			c.declare(s.Let.Name, &symbol{macro: s.Let})
		case s.Var == nil && s.Given == nil && s.Actual == nil && s.Agent == nil:
			c.talking = true
			c.Body = append(c.Body, c.statement(s)...)
		case c.talking:
			c.fail(s.Pos, "this sets the scene, so move it above the conversation; to state a fact here, use say")
		case s.Var != nil:
			c.variables(s.Var)
		case s.Agent != nil:
			c.agents(s.Agent)
		case s.Given != nil:
			c.given = append(c.given, c.fact(s.Given.Pos, c.conjunction(s.Given)))
		case c.Actual == nil:
			c.Actual, c.ActualAt = c.fact(s.Actual.Pos, c.conjunction(s.Actual)), s.Pos
		default:
			c.Actual = c.all(s.Pos, c.Actual, c.fact(s.Actual.Pos, c.conjunction(s.Actual)))
		}
	}
	if len(c.Slots) == 0 {
		c.fail(start, "the puzzle has no variables; declare one, as in: var x in 1..9")
	}
	c.Given = c.all(start, c.given...)
}

// checkSet refuses a value for a parameter that the puzzle lacks.
func (c *compiler) checkSet() error {
	var names []string
	for _, p := range c.Params {
		names = append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.set)) {
		if len(names) == 0 {
			return fmt.Errorf("cannot set %s: %s has no parameters", textio.Quote(name), printable(c.name))
		} else if !slices.Contains(names, name) {
			return fmt.Errorf("cannot set %s: the parameters of %s are %s", textio.Quote(name), printable(c.name), strings.Join(names, ", "))
		}
	}
	return nil
}

func (c *compiler) fail(at Pos, format string, args ...any) {
	panic(refusal{c.Errorf(at, format, args...)})
}

func (c *compiler) tooLarge(at Pos) {
	c.fail(at, "written out in full, the puzzle has more than %d terms, which is the limit; use shorter ranges after for", MaxTerms)
}

// spend counts terms, which bounds the compiler's time and memory.
func (c *compiler) spend(at Pos, terms int) {
	if c.terms += terms; c.terms > MaxTerms {
		c.tooLarge(at)
	}
}

func (c *compiler) declare(n name, s *symbol) {
	if old, ok := c.globals[n.Text]; ok {
		c.fail(n.Pos, "%s is already in use, from line %d; choose another name", n.Text, old.at.Line)
	}
	s.order, s.at = len(c.globals), n.Pos
	c.globals[n.Text] = s
}

// lookup returns what a name stands for here, or nil.
func (c *compiler) lookup(name string) *symbol {
	for l := c.locals; l != nil; l = l.outer {
		if l.name == name {
			return &symbol{values: l.values}
		}
	}
	if s := c.globals[name]; s != nil && s.order < c.visible {
		return s
	}
	return nil
}

func (c *compiler) resolve(a *atom) *symbol {
	s := c.lookup(a.Name)
	if s != nil {
		return s
	}
	for _, known := range slices.Sorted(maps.Keys(c.globals)) {
		if known != a.Name && strings.EqualFold(known, a.Name) {
			c.fail(a.Pos, "unknown name %s; did you mean %s?", a.Name, known)
		}
	}
	c.fail(a.Pos, "unknown name %s; declare it above with param, var, agent or let", textio.Quote(a.Name))
	return nil
}

// fact checks that n speaks of the world alone.
func (c *compiler) fact(at Pos, n *Node) *Node {
	if n.modal {
		c.fail(at, "this sets the scene, so it cannot speak of knowledge; use say or reveal for that")
	}
	return n
}

// fixed returns the value of n, which must not depend on the world.
func (c *compiler) fixed(at Pos, n *Node) int64 {
	if n.Op == Fail {
		c.fail(n.Pos, "%s", n.Why)
	} else if n.Op != Const {
		c.fail(at, "this must be the same in every world; use only numbers and parameters")
	}
	return n.Value
}
