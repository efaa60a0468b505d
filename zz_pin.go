//go:build pin

package exhaust

import (
	_ "github.com/alecthomas/participle/v2"
	_ "github.com/crillab/gophersat/solver"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/sys/cpu"
	_ "gonum.org/v1/gonum/graph/encoding/digraph6"
	_ "gonum.org/v1/gonum/graph/encoding/dot"
	_ "gonum.org/v1/plot/plotter"
	_ "pgregory.net/rapid"
)
