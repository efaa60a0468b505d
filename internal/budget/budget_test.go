package budget

import (
	"errors"
	"math"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check("a table", 1<<20, 1<<20, "shrink it"); err != nil {
		t.Error(err)
	}
	for bytes, want := range map[float64]string{3 << 30: "3.0 GiB", 1e30: "1.0e+30 bytes", math.Inf(1): "1.0e+300 bytes"} {
		if err := Check("a table", bytes, 1<<20, "shrink it"); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("%g bytes: got %v", bytes, err)
		}
	}
	if got := Default(); got < 64<<20 || got > usual {
		t.Errorf("the default budget is %d", got)
	}
}
