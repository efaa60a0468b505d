package guesslang

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/exhaust/exhaust/internal/textio"
)

// The grammar never backtracks: one token, or an explicit (?= ...), decides
// each choice. So parsing takes linear time and stops at the first wrong token.

type block struct {
	Statements []*statement `parser:"( End | @@ End )*"`
}

type statement struct {
	Pos, EndPos lexer.Position

	Version  *string     `parser:"  'version' @Int"`
	Param    *definition `parser:"| 'param' @@"`
	Let      *definition `parser:"| 'let' @@"`
	Var      *varDecl    `parser:"| 'var' @@"`
	Given    *list       `parser:"| 'given' @@"`
	Actual   *list       `parser:"| 'actual' @@"`
	Agent    *agentDecl  `parser:"| 'agent' @@"`
	Say      *list       `parser:"| 'say' @@"`
	Reveal   *list       `parser:"| 'reveal' @@"`
	Ask      *list       `parser:"| 'ask' @@"`
	Mark     *name       `parser:"| 'mark' @@"`
	Together *braces     `parser:"| 'together' @@"`
	Repeat   *repeat     `parser:"| 'repeat' @@"`
	For      *loop       `parser:"| 'for' @@"`
	Rounds   *rounds     `parser:"| @@"`
}

type name struct {
	Pos  lexer.Position
	Text string `parser:"@Name"`
}

type definition struct {
	Name   name   `parser:"@@"`
	Params []name `parser:"( '(' @@ ( ',' @@ )* ')' )?"`
	Value  *expr  `parser:"'=' @@"`
}

type varDecl struct {
	Tuple  []name       `parser:"( '(' @@ ( ',' @@ )* ')'"`
	Each   []declarator `parser:"| @@ ( ',' @@ )* )"`
	Domain *domain      `parser:"'in' @@"`
}

type declarator struct {
	Name    name    `parser:"@@"`
	Indices *domain `parser:"( '[' @@ ']' )?"`
}

type agentDecl struct {
	Name   name    `parser:"@@"`
	Family *binder `parser:"( '[' @@ ']' )?"`
	Sees   *list   `parser:"'sees' ( 'nothing' | @@ )"`
}

type braces struct {
	Statements []*statement `parser:"'{' ( End | @@ End )* '}':Sign"`
}

type repeat struct {
	Count *sum    `parser:"@@ 'times'?"`
	Body  *braces `parser:"@@"`
}

type loop struct {
	Binder *binder `parser:"@@"`
	Body   *braces `parser:"@@"`
}

type rounds struct {
	Unit      string `parser:"@( 'rounds' | 'turns' ) 'until'"`
	Until     string `parser:"( (?= Name 'of') @( 'any' | 'all' ) 'of' )?"`
	Questions *list  `parser:"@@"`
}

type list struct {
	Pos   lexer.Position
	Items []*item `parser:"@@ ( ',' @@ )*"`
}

type item struct {
	Value   *expr     `parser:"@@"`
	Binders []*binder `parser:"( 'for' @@ )*"`
}

type binder struct {
	Name   name    `parser:"@@ 'in'"`
	Domain *domain `parser:"@@"`
	Where  *expr   `parser:"( 'where' @@ )?"`
}

type domain struct {
	Pos  lexer.Position
	Set  *list `parser:"  '{' @@ '}':Sign"`
	Low  *sum  `parser:"| @@"`
	High *sum  `parser:"  '..' @@"`
}

// An expr is a chain of connectives; the compiler applies their precedence.
type expr struct {
	Pos, EndPos lexer.Position

	First *clause       `parser:"@@"`
	Rest  []*connective `parser:"@@*"`
}

type connective struct {
	Pos    lexer.Position
	Op     string  `parser:"@( 'and' | 'or' | 'implies' )"`
	Clause *clause `parser:"@@"`
}

type clause struct {
	Pos lexer.Position

	Not      *clause      `parser:"  'not' @@"`
	At       *recall      `parser:"| 'at' @@"`
	If       *conditional `parser:"| 'if' @@"`
	Common   *common      `parser:"| (?= 'common' 'knowledge') 'common' 'knowledge' @@"`
	Group    *group       `parser:"| @@"`
	Relation *relation    `parser:"| @@"`
}

type recall struct {
	Mark name  `parser:"@@ ':'"`
	Body *expr `parser:"@@"`
}

type conditional struct {
	Test *expr `parser:"@@"`
	Then *expr `parser:"'then' @@"`
	Else *expr `parser:"'else' @@"`
}

type common struct {
	Among *list   `parser:"( 'among' '{' @@ '}':Sign )?"`
	That  *clause `parser:"'that' @@"`
}

type group struct {
	Who   string `parser:"@( 'everyone' | 'someone' )"`
	Among *list  `parser:"( 'in' '{' @@ '}':Sign )?"`
	Knows *knows `parser:"@@"`
}

type knows struct {
	Pos lexer.Position

	Denied  bool    `parser:"( 'knows' | @'does' 'not' 'know' )"`
	Depth   *sum    `parser:"( (?= 'to' 'depth') 'to' 'depth' @@ )?"`
	That    *clause `parser:"( 'that' @@"`
	Whether *clause `parser:"| 'whether' @@"`
	Value   *sum    `parser:"| @@ )"`
}

type relation struct {
	Left    *sum          `parser:"@@"`
	Knows   *knows        `parser:"( @@"`
	In      *domain       `parser:"| 'in' @@"`
	NotIn   *domain       `parser:"| 'not' 'in' @@"`
	Compare []*comparison `parser:"| @@ @@* )?"`
}

type comparison struct {
	Pos   lexer.Position
	Op    string `parser:"@( '=' | '!=' | '<' | '<=' | '>' | '>=' )"`
	Right *sum   `parser:"@@"`
}

// A sum is a chain of arithmetic; the compiler applies the precedence.
type sum struct {
	Pos   lexer.Position
	First *atom        `parser:"@@"`
	Rest  []*operation `parser:"@@*"`
}

type operation struct {
	Pos   lexer.Position
	Op    string `parser:"@( '+' | '-' | '*' | '/' | '%' )"`
	Right *atom  `parser:"@@"`
}

type atom struct {
	Pos lexer.Position

	Minus bool   `parser:"@'-'?"`
	Int   string `parser:"( @Int"`
	Truth string `parser:"| @( 'true' | 'false' )"`
	Tuple *list  `parser:"| '(' @@ ')'"`
	Name  string `parser:"| @Name"`
	Index *expr  `parser:"  ( '[' @@ ']'"`
	Args  *list  `parser:"  | '(' @@ ')' )? )"`
}

// parser is built on first use, so that other commands do not pay for it.
var parser = sync.OnceValue(func() *participle.Parser[block] {
	return participle.MustBuild[block](participle.Lexer(tokenTypes{}), participle.UseLookahead(0))
})

// forms shows how each statement is written.
var forms = map[string]string{
	"version":  "version 1",
	"param":    "param max = 100",
	"let":      "let even(n) = n % 2 = 0",
	"var":      "var x, y in 1..9, or var hat[1..3] in {black, white}",
	"given":    "given x < y and x + y <= 100",
	"actual":   "actual x = 3 and y = 4",
	"agent":    "agent S sees x + y, or agent child[i in 1..3] sees hat[i]",
	"say":      "say not P knows (x, y), or say at start: S knows that x < y",
	"reveal":   "reveal x + y",
	"ask":      "ask S knows whether x < y",
	"mark":     "mark noon",
	"together": "together { say not A knows x; say not B knows y }",
	"repeat":   "repeat 3 times { say not A knows x }",
	"for":      "for i in 1..3 { say not child[i] knows hat[i] }",
	"rounds":   "rounds until any of A knows x, B knows y",
	"turns":    "turns until any of A knows x, B knows y",
}

func (s *scanner) parse() (*block, error) {
	tokens := tokenList(s.tokens)
	peeker, err := lexer.Upgrade(&tokens)
	if err != nil {
		return nil, err
	}
	file, err := parser().ParseFromLexer(peeker)
	if failure, ok := errors.AsType[participle.Error](err); ok {
		return nil, s.unexpected(s.index(failure.Position()))
	}
	return file, err
}

// unexpected reports token i, with the form of the statement that it is in.
func (s *scanner) unexpected(i int) error {
	if s.tokens[i].EOF() {
		i--
	}
	first := i
	for first > 0 && s.tokens[first-1].Type != tokenEnd && !s.opensBlock(first-1) {
		first--
	}
	t := s.tokens[i]
	form, ok := forms[s.tokens[first].Value]
	if !ok {
		return s.Errorf(s.tokens[first].Pos, "a statement cannot start with %s; start it with param, var, given, agent, actual, let, "+
			"say, reveal, ask, mark, together, repeat, for, rounds or turns", textio.Quote(s.tokens[first].Value))
	}
	what := "unexpected " + textio.Quote(t.Value)
	switch {
	case t.Type == tokenEnd:
		what = "the statement ends too soon"
		if i > first && s.tokens[i-1].Pos.Line < t.Pos.Line { // it ran on past blank lines, which show nothing
			t.Pos = s.tokens[i-1].Pos
		}
	case slices.Contains([]string{"=", "!=", "<", "<=", ">", ">=", "in", "not", "knows"}, t.Value) && s.afterBareKnows(first, i):
		return s.Errorf(t.Pos, "%s; %s", what, thatOrWhether)
	case t.Type == tokenKeyword && slices.Contains([]string{"var", "param", "let", "agent", "mark"}, s.tokens[i-1].Value):
		what = fmt.Sprintf("%q is a word of the language and cannot be a name", t.Value)
	}
	return s.Errorf(t.Pos, "%s; write it like: %s", what, form)
}

// afterBareKnows reports whether the last "knows" among some tokens is followed
// by neither "that" nor "whether".
func (s *scanner) afterBareKnows(from, to int) bool {
	for _, t := range slices.Backward(s.tokens[from:to]) {
		if slices.Contains([]string{"knows", "know", "that", "whether"}, t.Value) {
			return t.Value[0] == 'k'
		}
	}
	return false
}

func (s *scanner) opensBlock(i int) bool {
	return s.tokens[i].Value == "{" && (i == 0 || s.tokens[i-1].Value != "in" && s.tokens[i-1].Value != "among")
}
