package dp

import (
	"math"

	"github.com/exhaust/exhaust/internal/problem"
)

// Estimate returns rough seconds on one core and peak bytes for a task, or why
// the engine cannot do it.
func Estimate(p *problem.Problem, task Task) (seconds, bytes float64, err error) {
	m, err := newModel(p, task)
	if err != nil {
		return 0, 0, err
	}
	f := m.forecast()
	return f.seconds, f.bytes, nil
}

type forecast struct {
	seconds, bytes float64
	dense          bool
}

// forecast takes the mean tally to have an eighth of its range in use.
func (m *model) forecast() forecast {
	states, start := 1.0, m.start()
	for _, faces := range m.Faces {
		states *= float64(faces + 1)
	}
	for i := range m.tallies {
		floor, ceiling := m.bounds(&m.tallies[i], start)
		states *= 1 + float64(ceiling-floor)/8
	}
	if m.actual {
		states *= float64(m.Width())
	}
	if m.ties < problem.NoTies {
		states *= float64(m.total)
	}
	if m.task == Finding {
		states = math.Pow(states, 0.75)
	}
	states = min(states, 1e100)
	return forecast{states * 5e-9, 1e6 + states*16/float64(m.total), len(m.Arcs) <= len(m.Faces) && !m.actual}
}
