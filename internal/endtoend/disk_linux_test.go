package endtoend

import (
	"os"
	"strings"
	"testing"
)

func TestFullDisk(t *testing.T) {
	t.Parallel()
	eachLongRun(t, func(t *testing.T, r longRun) {
		fails := func(script, message string) {
			t.Helper()
			o := r.run("sh", append([]string{"-c", script, binary(t)}, r.args...)...)
			if o.code != 2 && o.code != 4 || !strings.Contains(o.stderr, message) || o.stdout == r.whole.stdout {
				t.Fatalf("%s: want an error with %q, got %v", script, message, o)
			}
		}
		const noRoom = `ulimit -f 0 && exec "$0" "$@"`
		fails(noRoom, "--state state")
		fails(`exec "$0" "$@" > /dev/full`, "no space left")
		r.resume()

		// A full disk can also leave a part short after it was renamed.
		for i, part := range r.parts() {
			switch i % 4 {
			case 0:
				check(t, os.Remove(part))
			case 1:
				check(t, os.Truncate(part, int64(len(read(t, part))-1)))
			}
		}
		fails(noRoom, "cannot record a part")
		if r.args[1] == "list" { // only its largest parts now fail, in the middle
			fails(`ulimit -f 1 && exec "$0" "$@"`, "cannot record a part")
		}
		r.resume()
	})
}
