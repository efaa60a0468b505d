package dicesets_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/dicesets"
	"github.com/exhaust/exhaust/puzzle/dice"
)

// Grime's three dice form a cycle that turns round when each side rolls twice.
func ExampleCheck() {
	names, set, err := dice.ReadSet(strings.NewReader("Red: 3 3 3 3 3 6\nBlue: 2 2 2 5 5 5\nOlive: 1 4 4 4 4 4"))
	if err != nil {
		log.Fatal(err)
	}
	for rolls := 1; rolls <= 2; rolls++ {
		answer, err := dicesets.Check(context.Background(), dice.Check{Names: names, Dice: set, Rolls: rolls}, enumerate.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("cycles:", answer.Cycles, "Red against Blue:", answer.RollWins[0][1], "to", answer.RollWins[1][0])
	}
	// Output:
	// cycles: [[0 1 2]] Red against Blue: 21 to 15
	// cycles: [[0 2 1]] Red against Blue: 531 to 765
}
