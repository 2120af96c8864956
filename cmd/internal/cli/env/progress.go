package env

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kangentic/hooks"
)

const progressInterval = 100 * time.Millisecond

// Progress keeps one line of standard error up to date. It is nil unless that is a terminal.
func (e *Env) Progress() hooks.Progress {
	if !e.StderrIsTerminal || isDumb() {
		return nil
	}
	var shownAt time.Time
	return func(step string, done, total int) {
		ended := step == ""
		switch {
		case ended && !shownAt.IsZero():
			shownAt = time.Time{}
			fmt.Fprint(e.Stderr, "\r"+ansi.EraseLineRight)
		case !ended && e.Now().Sub(shownAt) > progressInterval:
			shownAt = e.Now()
			fmt.Fprintf(e.Stderr, "\r%s: %d of %d%s", step, done+1, total, ansi.EraseLineRight)
		}
	}
}
