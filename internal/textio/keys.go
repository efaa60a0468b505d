package textio

// encoding/json matches keys whatever their case, and lets the last of two win.
// Other readers do neither, so such a file would say one thing to us and another
// to them.

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// A container is an open object or array. Its types are nil where nothing is known.
type container struct {
	self, child reflect.Type
	keys        map[string]bool // nil in an array
}

// checkKeys refuses a key that is doubled, or that t spells differently. The
// data must be valid JSON.
func checkKeys(data []byte, t reflect.Type) error {
	open := []container{{child: t}}
	var previous byte // the last bracket, comma or colon
	for i := 0; i < len(data); i++ {
		top := &open[len(open)-1]
		switch data[i] {
		case '{', '[':
			open = append(open, newContainer(top.child, data[i] == '{'))
		case '}', ']':
			open = open[:len(open)-1]
		case '"':
			start := i
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			if top.keys != nil && previous != ':' {
				if err := top.add(data[start : i+1]); err != nil {
					return err
				}
			}
			continue
		case ',', ':':
		default:
			continue
		}
		previous = data[i]
	}
	return nil
}

func newContainer(t reflect.Type, object bool) (c container) {
	if object {
		c.keys = map[string]bool{}
	}
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	// A type that reads itself also checks its own spelling.
	if t == nil || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return c
	}
	if kind := t.Kind(); kind == reflect.Struct {
		c.self = t
	} else if kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array {
		c.child = t.Elem()
	}
	return c
}

func (c *container) add(quoted []byte) error {
	var key string
	if err := json.Unmarshal(quoted, &key); err != nil {
		return err
	}
	if c.keys[key] {
		return fmt.Errorf("the key %s is there twice; keep one", Quote(key))
	}
	if c.keys[key] = true; c.self != nil {
		if c.child = fieldsOf(c.self)[key]; c.child == nil {
			return fmt.Errorf("unknown key %s; keys are in lower case", Quote(key))
		}
	}
	return nil
}

var knownFields sync.Map // from a struct's type to what fieldsOf returns

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if known, ok := knownFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	fields := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" {
			fields[key] = f.Type
		}
	}
	knownFields.Store(t, fields)
	return fields
}
