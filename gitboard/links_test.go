package gitboard

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"kangentic/schema"
)

// countingIndex holds cards, and counts how often one is read.
type countingIndex struct {
	Index
	cards map[schema.TaskID]Card
	reads int
}

func (x *countingIndex) Card(id schema.TaskID) (Card, bool) {
	x.reads++
	card, known := x.cards[id]
	return card, known
}

func numbered(number int) schema.TaskID { return schema.TaskID(fmt.Sprintf("%08d", number)) }

func TestAskingAboutEachCardOfAChainWalksItOnce(t *testing.T) {
	const length = 500
	index := &countingIndex{cards: map[schema.TaskID]Card{}}
	var chain []Card
	for number := range length {
		card := Card{ID: numbered(number), Links: []Link{{After: numbered(number - 1)}}}
		index.cards[card.ID] = card
		chain = append(chain, card)
	}
	backward := slices.Clone(chain)
	slices.Reverse(backward)
	for _, cards := range [][]Card{chain, backward} {
		index.reads = 0
		b := &Board{Index: index}
		links := 0
		for _, card := range cards {
			links += len(b.After(card)[card.ID])
		}
		if links != length-1 || index.reads > length {
			t.Errorf("found %d links with %d reads, in a chain of %d", links, index.reads, length)
		}
	}
}

// What a board has been asked before must not change which link of a cycle it leaves out.
func TestLinksHoldAsIfAllWereReplayedInOrder(t *testing.T) {
	const tasks = 8
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		index := &countingIndex{cards: map[schema.TaskID]Card{}}
		for number := range tasks {
			index.cards[numbered(number)] = Card{ID: numbered(number)}
		}
		want := graph{}
		for second := range int64(random.IntN(20)) {
			card := index.cards[numbered(random.IntN(tasks))]
			link := Link{After: numbered(random.IntN(tasks)), Removed: random.IntN(4) == 0, At: time.Unix(second, 0)}
			card.Links = append(card.Links, link)
			index.cards[card.ID] = card
			if link.Removed {
				want[card.ID] = filter(want[card.ID], func(id schema.TaskID) bool { return id != link.After })
			} else if !slices.Contains(want[card.ID], link.After) && want.pathTo(link.After, card.ID) == nil {
				want[card.ID] = append(want[card.ID], link.After)
			}
		}
		b := &Board{Index: index}
		for _, number := range random.Perm(tasks) {
			id := numbered(number)
			if got := b.After(index.cards[id])[id]; !slices.Equal(got, want[id]) {
				t.Fatalf("seed %d: %s waits for %v, want %v", seed, id, got, want[id])
			}
		}
	}
}
