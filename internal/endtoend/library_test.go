package endtoend

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestAnotherModule builds testdata/client as a module of its own and runs it.
func TestAnotherModule(t *testing.T) {
	t.Parallel()
	_, err := sources()
	check(t, err)
	p := newPlace(t, append([]string{"GOFLAGS=-buildvcs=false"}, offline...)...)
	// It needs what exhaust needs, and go mod tidy would want the network.
	first, requirements, _ := strings.Cut(read(t, root, "go.mod"), "\n")
	module := strings.Fields(first)[1]
	write(t, filepath.Join(p.dir, "go.mod"), fmt.Sprintf("module client\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, module, root))
	write(t, filepath.Join(p.dir, "go.sum"), read(t, root, "go.sum"))
	write(t, filepath.Join(p.dir, "main.go"), read(t, "testdata/client/main.go"))

	args := []string{"run", "."}
	if hasRaceDetector(p) {
		args = []string{"run", "-race", "."}
	} else {
		t.Log("without a C compiler the race detector is off")
	}
	const want = `five-elements: found 5 dice
cancelled: unknown, context canceled
at least 19/36: found
at least 20/36: found
at least 21/36: found
at least 22/36: none
at least 19/36: found
at least 20/36: found
at least 21/36: found
at least 22/36: none
`
	if o := p.run("go", args...); o != (outcome{stdout: want}) {
		t.Error(o)
	}
}

func hasRaceDetector(p place) bool {
	settings := strings.Fields(p.must("go", "env", "CGO_ENABLED", "CC"))
	if len(settings) < 2 || settings[0] != "1" {
		return false
	}
	_, err := exec.LookPath(settings[1])
	return err == nil
}
