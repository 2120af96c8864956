package gitboard

import (
	"strconv"
	"strings"

	"kangentic/schema"
)

// Position sorts the cards of a column: the order key with the task's id after
// it. Two clones that each add a card choose the same key; the ids then act as
// further digits, so there is still room between the two.
type Position string

// Position returns the card's place in its column.
func (c *Card) Position() Position { return Position(string(c.Order) + string(c.ID)) }

func (p Position) task() schema.TaskID { return schema.TaskID(p[len(p)-schema.TaskIDLength:]) }

const (
	orderDigits = "0123456789abcdefghijklmnopqrstuvwxyz"
	orderBase   = len(orderDigits)
	// A card at either end takes the next number of this many digits, so keys
	// do not grow as a column does.
	orderWidth = 6
	firstOrder = "i00000"
)

// orderBetween returns a key that puts any card after above and before below.
// An empty Position is that end of the column.
func orderBetween(above, below Position) schema.Order {
	switch {
	case above == "" && below == "":
		return firstOrder
	case below == "":
		if next, ok := step(above, +1); ok {
			return next
		}
	case above == "":
		if previous, ok := step(below, -1); ok {
			return previous
		}
	}
	var key []byte
	for i := 0; ; i++ {
		low := digitAt(above, i, 0)
		high := digitAt(below, i, orderBase)
		if high-low > 1 {
			return schema.Order(append(key, orderDigits[(low+high)/2]))
		}
		key = append(key, orderDigits[low])
		if high != low {
			below = "" // the key is already less than it
		}
	}
}

// step adds to the number in a position's first digits. It reports false if the result does not fit in them.
func step(from Position, by int64) (schema.Order, bool) {
	number, err := strconv.ParseInt(string(from[:orderWidth]), orderBase, 64)
	if err != nil {
		return "", false
	}
	number += by
	digits := strconv.FormatInt(number, orderBase)
	if number <= 0 || len(digits) > orderWidth {
		return "", false
	}
	return schema.Order(strings.Repeat("0", orderWidth-len(digits)) + digits), true
}

func digitAt(p Position, i, pastEnd int) int {
	if i >= len(p) {
		return pastEnd
	}
	return strings.IndexByte(orderDigits, p[i])
}
