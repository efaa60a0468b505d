package guesslang

import (
	"fmt"
	"maps"
	"slices"
)

// statement compiles one statement of the conversation. A "for" gives several.
func (c *compiler) statement(s *statement) []Statement {
	c.spend(s.Pos, 1)
	out := Statement{Pos: s.Pos, Text: c.quote(s.Pos, s.EndPos)}
	switch {
	case s.Say != nil:
		out.Say = []*Node{c.conjunction(s.Say)}
	case s.Reveal != nil:
		out.Reveal = c.flat(s.Reveal)
	case s.Together != nil:
		for _, inner := range c.block(s.Together) {
			if inner.Kind != Announce {
				c.fail(inner.Pos, "only say and reveal can happen together; move this out of the block")
			}
			out.Say, out.Reveal = append(out.Say, inner.Say...), append(out.Reveal, inner.Reveal...)
		}
	case s.Repeat != nil:
		out.Kind, out.Count = Repeat, c.fixed(s.Repeat.Count.Pos, c.number(s.Repeat.Count))
		if out.Count < 0 || out.Count > MaxSteps {
			c.fail(s.Repeat.Count.Pos, "cannot repeat %d times; give 0 to %d", out.Count, MaxSteps)
		}
		if out.Body = c.block(s.Repeat.Body); out.Body == nil || out.Count == 0 {
			return nil
		}
	case s.For != nil:
		var all []Statement
		c.bind([]*binder{s.For.Binder}, c.yes, func(guard *Node) {
			c.fixed(s.For.Binder.Name.Pos, guard)
			all = append(all, c.block(s.For.Body)...)
		})
		return all
	case s.Mark != nil:
		if _, ok := c.marks[s.Mark.Text]; ok {
			c.fail(s.Mark.Pos, "there is already a point called %s; choose another name", s.Mark.Text)
		}
		out.Kind, out.Count = Mark, int64(len(c.Recalled))
		c.marks[s.Mark.Text], c.Recalled = out.Count, append(c.Recalled, false)
	case s.Ask != nil:
		out.Kind, out.Questions = Ask, c.questions(s.Ask)
	case s.Rounds != nil:
		c.rounds(s.Rounds, &out)
	default:
		c.fail(s.Pos, "a declaration cannot be inside a block; move it above")
	}
	return []Statement{out}
}

// block compiles statements in braces. Its marks end with it, so a mark that
// is later in the text is always later in time.
func (c *compiler) block(b *braces) []Statement {
	outer := int64(len(c.Recalled))
	var out []Statement
	for _, s := range b.Statements {
		out = append(out, c.statement(s)...)
	}
	if int64(len(c.Recalled)) > outer {
		maps.DeleteFunc(c.marks, func(_ string, mark int64) bool { return mark >= outer })
	}
	return out
}

func (c *compiler) rounds(r *rounds, out *Statement) {
	if c.Actual == nil {
		c.fail(out.Pos, "%s are played in one world; name it above, as in: actual x = 3 and y = 4", r.Unit)
	}
	out.Kind, out.UntilAll, out.Questions = Rounds, r.Until == "all", c.questions(r.Questions)
	if r.Unit == "turns" {
		out.Kind = Turns
	}
	if out.Questions == nil {
		c.fail(r.Questions.Pos, "this list is empty; give at least one question")
	}
	for _, q := range out.Questions {
		c.one(r.Questions.Pos, Truth, []*Node{q.Node})
	}
}

func (c *compiler) questions(l *list) []Question {
	var out []Question
	c.each(l, func(e *expr, guard *Node) {
		c.fixed(e.Pos, guard)
		label, values := c.quote(e.Pos, e.EndPos), c.expr(e)
		for i, n := range values {
			q := Question{label, n}
			if len(values) > 1 {
				q.Label = fmt.Sprintf("%s, part %d", label, i+1)
				if n.Op == Var {
					q.Label = c.slotName(int(n.Value))
				}
			}
			out = append(out, q)
		}
	})
	return out
}

func (c *compiler) slotName(slot int) string {
	v := c.Variables[slices.IndexFunc(c.Variables, func(v Variable) bool { return slot < v.Slot+v.Length })]
	if v.Array {
		return fmt.Sprintf("%s[%d]", v.Name, v.First+int64(slot-v.Slot))
	}
	return v.Name
}

// quote returns a piece of the text, with values for the names that "for" binds.
func (c *compiler) quote(from, to Pos) string {
	return c.scanner.quote(from, to, func(word string) string {
		for l := c.locals; l != nil; l = l.outer {
			if n := l.values[0]; l.name == word && n.Op == Const {
				return c.Show(n.Type, n.Value)
			}
		}
		return word
	})
}
