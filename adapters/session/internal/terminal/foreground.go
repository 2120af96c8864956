package terminal

import (
	"os/signal"
	"time"

	"kangentic/adapters/session/internal/proc"
)

// stopCheckDelay is how long after a sign of a possible stop the processes are listed.
const stopCheckDelay = time.Second

// keepRunning continues a program that stops itself, until the terminal closes. In a shell, a person would type fg.
//
// Only a parent is told of a stop, and the program may be the child of a wrapper. So a stop is also looked for after
// input, and when the output pauses. A terminal at rest runs no timer.
func (t *Terminal) keepRunning(group int) {
	children := childSignals()
	defer signal.Stop(children)
	check := time.NewTimer(stopCheckDelay)
	defer check.Stop()
	for {
		select {
		case <-children:
			proc.ContinueGroup(group)
		case <-t.stirred:
			check.Reset(stopCheckDelay)
		case <-check.C:
			proc.ContinueGroup(group)
		case <-t.closed:
			return
		}
	}
}

// repeatResizes tells the program of each new size once more, a moment later. Codex can miss the first signal, and then
// draws for the old size from there on.
func (t *Terminal) repeatResizes(group int) {
	const delay = 500 * time.Millisecond
	var due <-chan time.Time
	for {
		select {
		case <-t.resized:
			due = time.After(delay)
		case <-due:
			signalResize(group)
		case <-t.closed:
			return
		}
	}
}

// stir notes input or output.
func (t *Terminal) stir() { wake(t.stirred) }

// wake never blocks.
func wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}
