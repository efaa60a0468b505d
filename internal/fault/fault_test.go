package fault

import (
	"errors"
	"io"
	"testing"
)

func TestOnlyAPanicIsAFault(t *testing.T) {
	for _, want := range []error{nil, io.EOF} {
		if err := <-Go(func() error { return want }); !errors.Is(err, want) || errors.Is(err, ErrInternal) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	err := <-Go(func() error { panic("broken") })
	if !errors.Is(err, ErrInternal) || err.Error() != "internal fault: broken" {
		t.Errorf("a panic gave %v", err)
	}
}
