package sat

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A verdict reads a solver's output as it is written.
type verdict struct {
	status string
	model  []bool // indexed by variable
	err    error
	line   []byte
}

func (v *verdict) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		// No line that matters is longer than a whole model.
		if len(v.line) < 16*len(v.model)+64 {
			v.line = append(v.line, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			v.endLine()
		}
	}
	return len(p), nil
}

func (v *verdict) endLine() {
	fields := strings.Fields(string(v.line))
	v.line = v.line[:0]
	switch {
	case len(fields) < 2:
	case fields[0] == "s":
		if v.status != "" && v.status != fields[1] {
			v.err = errors.New("gave two different verdicts")
		}
		v.status = fields[1]
	case fields[0] == "v":
		for _, field := range fields[1:] {
			l, err := strconv.Atoi(field)
			if err != nil || l <= -len(v.model) || l >= len(v.model) {
				v.err = fmt.Errorf("gave a model with %.20q, which is not a literal of the formula", field)
				return
			}
			v.model[max(l, -l)] = l > 0
		}
	}
}
