package results

import (
	"io"

	"github.com/exhaust/exhaust/internal/textio"
)

// WriteLineError writes the JSON line that takes the place of an answer when a
// line of a stream of questions is refused. Lines count from 1.
func WriteLineError(w io.Writer, line int, cause error) error {
	data, err := textio.JSON(struct {
		Schema int    `json:"schema"`
		Line   int    `json:"line"`
		Error  string `json:"error"`
	}{schema, line, cause.Error()})
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}
