// Package guess states guessing puzzles, in which everyone sees part of the
// world and each public statement removes possible worlds. There are three
// kinds of question: Sum, Islanders and Run. Package enumerate/worlds answers
// them.
package guess

import (
	"fmt"

	"github.com/exhaust/exhaust/internal/textio"
)

// checkCommand checks the "command" key of a question, which may be left out.
func checkCommand(got, want string) error {
	if got != "" && got != want {
		return fmt.Errorf("the command is %s where %q is needed", textio.Quote(got), want)
	}
	return nil
}
