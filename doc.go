// Package exhaust gives exact answers about nontransitive dice, take-away
// games and guessing puzzles. It holds no code; the library is a pipeline:
//
//	text -> puzzle -> (encode) -> enumerate -> verify -> results -> text
//
// State a question with puzzle/dice, puzzle/game or puzzle/guess, and ask it
// of enumerate/dicesets, enumerate/positions or enumerate/worlds.
package exhaust
