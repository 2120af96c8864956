package outcome

import (
	"fmt"
	"time"
)

// Age says in a few characters how long ago something was, such as "5m". It rounds down.
func Age(at, now time.Time) string {
	const day = 24 * time.Hour
	age := now.Sub(at)
	switch {
	case age < time.Minute:
		return "<1m"
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	}
	return fmt.Sprintf("%dd", age/day)
}
