package exchange

import (
	"cmp"
	"math"
	"strings"
)

// byPlace follows the places that tasks give themselves. Those with none come last.
func byPlace(a, b *task) int {
	return cmp.Or(cmp.Compare(a.positionKey(), b.positionKey()), cmp.Compare(a.ordinalKey(), b.ordinalKey()))
}

func (t *task) positionKey() string {
	if t.position == "" {
		return "~" // after every position
	}
	return t.position + t.name // as on the board, the id settles a tie
}

func (t *task) ordinalKey() float64 {
	if t.ordinal == nil {
		return math.Inf(1)
	}
	return *t.ordinal
}

// byNaturalOrder puts task-2 before task-10.
func byNaturalOrder(a, b string) int {
	for a != "" && b != "" {
		restA := strings.TrimLeft(a, digits)
		restB := strings.TrimLeft(b, digits)
		numberA := strings.TrimLeft(a[:len(a)-len(restA)], "0")
		numberB := strings.TrimLeft(b[:len(b)-len(restB)], "0")
		order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		if restA == a || restB == b {
			// One of them does not start with a number.
			order = cmp.Compare(a[0], b[0])
			restA = a[1:]
			restB = b[1:]
		}
		if order != 0 {
			return order
		}
		a = restA
		b = restB
	}
	return cmp.Compare(a, b)
}

const digits = "0123456789"

// onlyDigits is also true of empty text.
func onlyDigits(text string) bool { return strings.Trim(text, digits) == "" }
