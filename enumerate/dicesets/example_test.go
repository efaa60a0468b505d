package dicesets_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/big"
	"time"

	"github.com/exhaust/exhaust/enumerate/dicesets"
	"github.com/exhaust/exhaust/puzzle/dice"
)

func ExampleFind() {
	// Can three ordinary dice each beat the next 22 times in 36?
	q := dice.Question{AtLeast: big.NewRat(22, 36)}
	answer, err := dicesets.Find(context.Background(), q, dicesets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Status, answer.Checked)
	// Output: none true
}

func ExampleFind_timeout() {
	graph, err := dice.ParseGraph("paley:67")
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	answer, err := dicesets.Find(ctx, dice.Question{Graph: graph, Faces: []int{9}}, dicesets.Options{})
	fmt.Println(answer.Status, errors.Is(err, context.DeadlineExceeded))
	// Output: unknown true
}

func ExampleCount() {
	q := dice.Question{Values: &dice.Range{Low: 1, High: 6}}
	answer, err := dicesets.Count(context.Background(), q, dicesets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Count, answer.Labelled)
	// Output: 581 1743
}

func ExampleList() {
	q := dice.Question{Faces: []int{4}, Values: &dice.Range{Low: 1, High: 4}, Rule: dice.Plurality}
	for set, err := range dicesets.List(context.Background(), q, dice.Listing{}, dicesets.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(set)
	}
	// Output: [[1 1 4 4] [1 3 3 3] [2 2 2 4]]
}

func ExampleBest() {
	graph, err := dice.ParseGraph("cycle:4")
	if err != nil {
		log.Fatal(err)
	}
	answer, err := dicesets.Best(context.Background(), dice.Question{Graph: graph}, dice.Objective{Goal: dice.BestOdds}, dicesets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Best, answer.Optimal)
	// Output: 24/36 true
}
