// A research script, as a user would write it in a module of their own.
package main

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"sync"
	"time"

	"github.com/exhaust/exhaust/enumerate/dicesets"
	"github.com/exhaust/exhaust/puzzle/dice"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	five := must(dicesets.Find(ctx, dice.Question{Graph: must(dice.ParseGraph("five-elements"))}, dicesets.Options{}))
	fmt.Println("five-elements:", five.Status, len(five.Set.Dice), "dice")

	sat := dicesets.Options{Engine: dicesets.SAT, Solver: "gophersat"}
	brief, cancel := context.WithCancel(ctx)
	time.AfterFunc(time.Second, cancel)
	hard, err := dicesets.Find(brief, dice.Question{Graph: must(dice.ParseGraph("paley:31")), Faces: []int{5}}, sat)
	fmt.Printf("cancelled: %s, %v\n", hard.Status, err)

	var searches sync.WaitGroup
	lines := make([]string, 8)
	for i := range lines {
		searches.Go(func() {
			wins := int64(19 + i%4)
			answer := must(dicesets.Find(ctx, dice.Question{AtLeast: big.NewRat(wins, 36)}, sat))
			lines[i] = fmt.Sprintf("at least %d/36: %s", wins, answer.Status)
		})
	}
	searches.Wait()
	for _, line := range lines {
		fmt.Println(line)
	}
}
