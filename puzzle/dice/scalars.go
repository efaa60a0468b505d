package dice

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/exhaust/exhaust/internal/textio"
)

// String returns the range as "1..9".
func (r Range) String() string { return fmt.Sprintf("%d..%d", r.Low, r.High) }

// ParseRange reads a range such as "1..9" or "-3..3".
func ParseRange(text string) (Range, error) {
	from, to, _ := strings.Cut(textio.Fold(text), "..")
	low, errLow := strconv.Atoi(strings.TrimSpace(from))
	high, errHigh := strconv.Atoi(strings.TrimSpace(to))
	if errLow != nil || errHigh != nil {
		return Range{}, fmt.Errorf("%s is not a range of whole numbers; write it like 1..9", textio.Quote(text))
	}
	return Range{low, high}, nil
}

var chanceForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{0,100})(?:\.(\d{1,100}))?\s*(?:(%)|/\s*(\d{1,210}))?$`)
})

// ParseChance reads a chance, exactly: "7/12", "0.6" or "60%".
func ParseChance(text string) (*big.Rat, error) {
	if m := chanceForm().FindStringSubmatch(strings.TrimSpace(textio.Fold(text))); m != nil && m[1]+m[2] != "" {
		below := "1"
		if m[3] != "" {
			below = "100"
		} else if m[4] != "" {
			below = m[4]
		}
		// Base 10 is spelt out, since big.Rat would read 07/012 as octal.
		numerator, _ := new(big.Int).SetString(m[1]+m[2], 10)
		denominator, _ := new(big.Int).SetString(below+strings.Repeat("0", len(m[2])), 10)
		if denominator.Sign() > 0 && numerator.Cmp(denominator) <= 0 && denominator.BitLen() <= 256 {
			return new(big.Rat).SetFrac(numerator, denominator), nil
		}
	}
	return nil, fmt.Errorf("%s is not a chance between 0 and 1; write it as 7/12, 0.6 or 60%%", textio.Quote(text))
}
