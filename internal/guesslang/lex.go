package guesslang

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/exhaust/exhaust/internal/textio"
)

const (
	tokenName lexer.TokenType = iota + 1
	tokenInt
	tokenKeyword
	tokenSign
	tokenEnd // of a statement: a semicolon, or a line break where one may end
)

// keywords cannot be names. The language's other words can, since their
// place tells them apart.
var keywords = []string{
	"and", "at", "does", "else", "everyone", "false", "for", "if", "implies", "in", "knows",
	"not", "or", "sees", "someone", "that", "then", "true", "where", "whether",
}

// signs pairs each spelling with its meaning, longer spellings first.
var signs = [][2]string{
	{"..", ".."}, {"<=", "<="}, {">=", ">="}, {"!=", "!="}, {"==", "="}, {"<>", "!="},
	{"≤", "<="}, {"≥", ">="}, {"≠", "!="}, {"×", "*"}, {"–", "-"},
}

// maxPrefixes bounds the parser's recursion within one statement. The compiler
// applies the exact limit, MaxNesting.
const maxPrefixes = 10 * MaxNesting

// A scanner cuts a text into tokens.
type scanner struct {
	*Source
	at       Pos
	tokens   []lexer.Token
	ends     []int         // the offset just after each token
	open     []lexer.Token // brackets not yet closed; a block's brace has type tokenEnd
	prefixes int           // operators in this statement that make the parser recurse
}

func (s *scanner) scan() error {
	s.at = Pos{Line: 1, Column: 1}
	for s.at.Offset < len(s.text) {
		if err := s.next(s.text[s.at.Offset:]); err != nil {
			return err
		}
	}
	if len(s.open) > 0 {
		last := s.open[len(s.open)-1]
		return s.Errorf(last.Pos, "this %s is never closed", last.Value)
	}
	s.emit(tokenEnd, "\n", 0)
	s.emit(lexer.EOF, "", 0)
	return nil
}

func (s *scanner) next(rest string) error {
	span := func(in func(rune) bool) int { return len(rest) - len(strings.TrimLeftFunc(rest, in)) }
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '\n':
		if s.mayEnd() {
			s.tokens, s.ends = append(s.tokens, lexer.Token{Type: tokenEnd, Value: "\n", Pos: s.at}), append(s.ends, s.at.Offset)
			s.prefixes = 0
		}
		s.skip(1)
	case r == ';':
		s.prefixes = 0
		s.emit(tokenEnd, ";", 1)
	case unicode.IsSpace(r), r == '\x1a': // old editors end a file with Ctrl-Z
		s.skip(size)
	case r == '#':
		s.skip(span(func(r rune) bool { return r != '\n' }))
	case isDigit(r):
		n := span(isDigit)
		if span(inName) > n || len(rest) > n+1 && rest[n] == '.' && isDigit(rune(rest[n+1])) {
			return s.Errorf(s.at, "a number is whole and written in digits alone; write a product as 2 * x")
		}
		s.emit(tokenInt, rest[:n], n)
	case unicode.IsLetter(r), r == '_':
		return s.word(rest[:span(inName)])
	default:
		return s.sign(rest, r)
	}
	return nil
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func (s *scanner) word(word string) error {
	if !slices.Contains(keywords, word) {
		s.emit(tokenName, word, len(word))
		return nil
	}
	if slices.Contains([]string{"not", "knows", "if", "at", "where"}, word) {
		if s.prefixes++; s.prefixes > maxPrefixes {
			return s.Errorf(s.at, "this statement is nested too deeply or is too long; split it, or use for")
		}
	}
	s.emit(tokenKeyword, word, len(word))
	return nil
}

func (s *scanner) sign(rest string, r rune) error {
	for _, sign := range signs {
		if strings.HasPrefix(rest, sign[0]) {
			s.emit(tokenSign, sign[1], len(sign[0]))
			return nil
		}
	}
	switch r {
	case '(', '[', '{':
		if len(s.open) == MaxNesting {
			return s.Errorf(s.at, "brackets are nested more than %d deep, which is the limit", MaxNesting)
		}
		bracket := lexer.Token{Type: tokenSign, Value: string(r), Pos: s.at}
		if previous := s.last().Value; r == '{' && previous != "in" && previous != "among" {
			bracket.Type = tokenEnd
		}
		s.open = append(s.open, bracket)
	case ')', ']', '}':
		if len(s.open) == 0 {
			return s.Errorf(s.at, "this %c closes nothing; remove it", r)
		}
		last := s.open[len(s.open)-1]
		if !strings.Contains("() [] {}", last.Value+string(r)) {
			return s.Errorf(s.at, "this %c does not match the %s at line %d, column %d", r, last.Value, last.Pos.Line, last.Pos.Column)
		}
		s.open = s.open[:len(s.open)-1]
		if last.Type == tokenEnd {
			s.emit(tokenEnd, "}", 0)
		} else if s.last().Value == "," { // a list may end with a comma
			s.tokens, s.ends = s.tokens[:len(s.tokens)-1], s.ends[:len(s.ends)-1]
		}
	case '+', '-', '*', '/', '%', '<', '>', '=', ',', ':':
	case '&', '|', '!':
		return s.Errorf(s.at, "unexpected %q; write the words and, or, not", r)
	default:
		return s.Errorf(s.at, "unexpected character %q; remove it, or start a comment with #", r)
	}
	s.emit(tokenSign, string(r), 1)
	return nil
}

// mayEnd reports whether a line break here ends a statement: it does unless a
// bracket is open or the line ends with a comma, a colon or a connective.
func (s *scanner) mayEnd() bool {
	if len(s.open) > 0 && s.open[len(s.open)-1].Type != tokenEnd {
		return false
	}
	return !slices.Contains([]string{",", ":", "and", "or", "implies"}, s.last().Value)
}

func (s *scanner) last() lexer.Token {
	if len(s.tokens) == 0 {
		return lexer.Token{}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) emit(t lexer.TokenType, value string, size int) {
	s.tokens = append(s.tokens, lexer.Token{Type: t, Value: value, Pos: s.at})
	s.skip(size)
	s.ends = append(s.ends, s.at.Offset)
}

func (s *scanner) skip(size int) { s.at.Advance(s.text[s.at.Offset : s.at.Offset+size]) }

// index returns the number of the first token at or after a place.
func (s *scanner) index(at Pos) int {
	i, _ := slices.BinarySearchFunc(s.tokens, at.Offset, func(t lexer.Token, offset int) int { return t.Pos.Offset - offset })
	return i
}

// quote returns the text between two places on one line, without comments and
// cut to a readable length. Tokens pass through rename.
func (s *scanner) quote(from, to Pos, rename func(string) string) string {
	const most = 120
	var out strings.Builder
	for i := s.index(from); s.tokens[i].Pos.Offset < to.Offset; i++ {
		t := s.tokens[i]
		switch {
		case out.Len() > most:
			return out.String() + " ..."
		case t.Type == tokenEnd:
			if previous := s.tokens[i-1]; t.Value != "}" && previous.Type != tokenEnd && previous.Value != "{" && s.tokens[i+1].Value != "}" {
				out.WriteByte(';')
			}
			continue
		case out.Len() > 0 && (s.ends[i-1] < t.Pos.Offset || s.tokens[i-1].Type == tokenEnd):
			out.WriteByte(' ')
		}
		out.WriteString(rename(t.Value))
	}
	return out.String()
}

// checkVersion refuses a later version before its text is read as this one.
func (s *Source) checkVersion() error {
	at := Pos{Line: 1, Column: 1}
	for line := range strings.Lines(s.text) {
		code, _, _ := strings.Cut(line, "#")
		code, _, _ = strings.Cut(code, ";")
		if words := strings.Fields(code); len(words) > 1 && words[0] == "version" && words[1] != "1" {
			at.Advance(line[:strings.Index(line, words[1])])
			return s.Errorf(at, "this puzzle is in version %s of the language, and this exhaust reads version %d; use a later exhaust",
				textio.Quote(words[1]), Version)
		} else if len(words) > 0 {
			break
		}
		at.Advance(line)
	}
	return nil
}

// tokenList feeds scanned tokens to the parser.
type tokenList []lexer.Token

func (l *tokenList) Next() (lexer.Token, error) {
	t := (*l)[0]
	if !t.EOF() {
		*l = (*l)[1:]
	}
	return t, nil
}

// tokenTypes tells the parser the names of the token types.
type tokenTypes struct{}

func (tokenTypes) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": tokenName, "Int": tokenInt, "Keyword": tokenKeyword, "Sign": tokenSign, "End": tokenEnd}
}

func (tokenTypes) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }
