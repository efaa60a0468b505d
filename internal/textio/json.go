package textio

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"
)

// JSON is json.Marshal without the escapes for HTML, so that A>B stays readable.
func JSON[T any](v T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	text := bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	if bytes.IndexByte(text, 0x7F) < 0 && bytes.IndexByte(text, 0xC2) < 0 {
		return text, err
	}
	// JSON allows DEL and the C1 controls as they are, but a terminal obeys them.
	var safe []byte
	for _, r := range string(text) {
		if unicode.IsControl(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe, err
}

// StrictJSON reads one JSON value into v. It refuses keys that v's tags lack
// and keys that are doubled, since either would silently change the question.
func StrictJSON[T any](data []byte, v *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("a JSON %s does not belong here", mismatch.Value)
		}
		key := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:]
		return fmt.Errorf("key %q cannot hold a JSON %s", key, mismatch.Value)
	}
	if err != nil {
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON value")
	}
	return checkKeys(data, reflect.TypeFor[T]())
}
