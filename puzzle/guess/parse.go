package guess

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/exhaust/exhaust/internal/decimal"
	"github.com/exhaust/exhaust/internal/textio"
)

// ParseWorld reads the players' numbers, such as "2,7,5" or "(2, 7, 5)".
func ParseWorld(s string) ([]*big.Int, error) { return parseList("number", s, decimal.Parse) }

// ParseSaid reads a history, such as "no,no,yes,5".
func ParseSaid(s string) ([]Reply, error) { return parseList("answer", s, parseReply) }

// ParseOrder reads the order in which players are asked, such as "B,A,C".
func ParseOrder(s string) ([]int, error) { return parseList("player", s, parsePlayer) }

// parseList reads entries set apart by commas or spaces, perhaps in brackets.
func parseList[T any](entry, s string, parse func(string) (T, error)) ([]T, error) {
	s = strings.TrimSpace(textio.Fold(s))
	if n := len(s); n >= 2 && (s[0] == '(' && s[n-1] == ')' || s[0] == '[' && s[n-1] == ']') {
		s = s[1 : n-1]
	}
	words := strings.Fields(s)
	if len(words) == 0 {
		return nil, errors.New("the list is empty; set its entries apart with commas")
	} else if strings.Contains(s, ",") {
		words = strings.Split(s, ",")
	}
	return parseEach(entry, words, parse)
}

func parseEach[T any](entry string, words []string, parse func(string) (T, error)) ([]T, error) {
	var out []T
	for i, word := range words {
		value, err := parse(strings.TrimSpace(word))
		if err != nil {
			return nil, fmt.Errorf("%s %d: %w", entry, i+1, err)
		}
		out = append(out, value)
	}
	return out, nil
}

func parseReply(word string) (Reply, error) {
	switch strings.ToLower(word) {
	case "no", "n":
		return Reply{}, nil
	case "yes", "y":
		return Reply{Knows: true}, nil
	}
	n, err := decimal.Parse(word)
	if err != nil {
		return Reply{}, fmt.Errorf("%s is not an answer; give no, yes or the announced number", textio.Quote(word))
	}
	return Reply{true, n}, nil
}

func parsePlayer(word string) (int, error) {
	if upper := strings.ToUpper(word); len(upper) == 1 && 'A' <= upper[0] && upper[0] <= 'Z' {
		return int(upper[0] - 'A'), nil
	}
	return 0, fmt.Errorf("%s is not a player; they are called A, B, C and so on", textio.Quote(word))
}
