package guess

import "strconv"

// An Outcome is what becomes of a puzzle in the puzzle language.
type Outcome struct {
	// Start is the number of worlds before anything is said.
	Start int
	// Steps has an entry for each say, reveal, together, round and turn.
	Steps []Step
	// Asked has an entry for each value that an ask statement reports.
	Asked []Asked
	// Rounds has an entry for each rounds or turns statement.
	Rounds []Rounds
	// FalseAt is the line of a statement that is false in the actual world,
	// or 0. The puzzle stops there, with no world left.
	FalseAt int
	// Count is the number of worlds left. Worlds lists them, up to the
	// question's limit, sorted by their variables in the order declared.
	Count  int
	Worlds []World
}

// A Step is one public statement.
type Step struct {
	Line int
	Text string
	// Left is the number of worlds left after it.
	Left int
	// RuledOut holds the first few worlds that it removed, if an explanation
	// was asked for.
	RuledOut []Exclusion
}

// An Exclusion is a world that a statement removed, and the reason in words.
type Exclusion struct {
	World World
	Why   string
}

// Asked is the reply to an ask statement.
type Asked struct {
	Line int
	Text string
	// After is the number of steps made before it.
	After int
	// Values holds the value in the actual world or, where the puzzle names
	// none, each value taken in some world that is left.
	Values []Value
}

// Rounds is the result of a rounds or turns statement. Both count from 1.
type Rounds struct {
	Line int
	// Turns is set if the questions were answered one at a time.
	Turns bool
	// After is the number of steps made when it was over.
	After int
	// Ended is the round or turn that ended it, or 0 for never.
	Ended int
	// Questions are the questions asked, and FirstYes is the round or turn of
	// the first yes to each, or 0 if it had none.
	Questions []string
	FirstYes  []int
}

// A World gives each variable its value, in the order declared.
type World []Binding

// A Binding is a variable with its value or, for an array, its values.
type Binding struct {
	Name   string
	Array  bool
	Values []Value
}

// A Value is a named value, "true" or "false" if Name is set, and else a number.
type Value struct {
	Name   string
	Number int64
}

// String returns the name or the number.
func (v Value) String() string {
	if v.Name != "" {
		return v.Name
	}
	return strconv.FormatInt(v.Number, 10)
}

// String writes w like "x = 4, hat = [black, white]".
func (w World) String() string {
	var out []byte
	for i, b := range w {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(append(out, b.Name...), " = "...)
		if b.Array {
			out = append(out, '[')
		}
		for j, v := range b.Values {
			if j > 0 {
				out = append(out, ", "...)
			}
			out = append(out, v.String()...)
		}
		if b.Array {
			out = append(out, ']')
		}
	}
	return string(out)
}
