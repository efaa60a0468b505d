package worlds_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/exhaust/exhaust/enumerate"
	"github.com/exhaust/exhaust/enumerate/worlds"
	"github.com/exhaust/exhaust/puzzle/guess"
)

// Five answers are no, and then C announces 144.
func ExampleSum() {
	q := guess.Sum{Turn: big.NewInt(6), Number: big.NewInt(144)}
	answer, err := worlds.Sum(context.Background(), q, enumerate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Worlds)
	// Output: [[32 112 144] [36 108 144] [54 90 144] [64 80 144] [108 36 144]]
}

func ExampleSum_forwards() {
	q := guess.Sum{World: []*big.Int{big.NewInt(2), big.NewInt(7), big.NewInt(5)}}
	answer, err := worlds.Sum(context.Background(), q, enumerate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(guess.Player(answer.Speaker), "knows at turn", answer.Turn)
	// Output: B knows at turn 5
}

func ExampleIslanders() {
	q := guess.Islanders{Blue: 100, Red: 900, AtLeast: 1}
	answer, err := worlds.Islanders(context.Background(), q, enumerate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.BlueDay, answer.RedDay)
	// Output: 100 101
}

func ExampleRun() {
	q := guess.Run{Set: map[string]int64{"max": 5}, Text: `
		param max = 9
		var a, b in 1..max
		given abs(a - b) = 1
		agent A sees a
		say A knows b`}
	answer, err := worlds.Run(context.Background(), q, enumerate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, world := range answer.Worlds {
		fmt.Println(world)
	}
	// Output:
	// a = 1, b = 2
	// a = 5, b = 4
}
