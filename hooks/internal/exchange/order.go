package exchange

import (
	"cmp"
	"math"
	"strings"
)

// byPlace follows the places that tasks give themselves. Those with none come last.
func byPlace(a, b *task) int {
	position := func(t *task) string {
		if t.position == "" {
			return "~"
		}
		return t.position + t.name // as on the board, the id settles a tie
	}
	last := math.Inf(1)
	return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(*cmp.Or(a.ordinal, &last), *cmp.Or(b.ordinal, &last)))
}

// naturally puts task-2 before task-10.
func naturally(a, b string) int {
	for a != "" && b != "" {
		restA := strings.TrimLeft(a, digits)
		restB := strings.TrimLeft(b, digits)
		numberA := strings.TrimLeft(a[:len(a)-len(restA)], "0")
		numberB := strings.TrimLeft(b[:len(b)-len(restB)], "0")
		order := cmp.Or(cmp.Compare(len(numberA), len(numberB)), cmp.Compare(numberA, numberB))
		if restA == a || restB == b {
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
