package session

import (
	"fmt"
	"io"
	"sync"

	"golang.org/x/term"

	"kangentic/adapters/session/internal/screen"
	"kangentic/schema"
)

// The agent sets the window's title, so the person's own is kept on the terminal's stack of titles.
const (
	saveTitle    = "\x1b[22;0t"
	restoreTitle = "\x1b[23;0t"
)

// attachedScreen is a person's terminal, with the agent's output above a line that says how to leave.
type attachedScreen struct {
	fd int

	mu     sync.Mutex
	out    io.Writer
	footer *screen.Footer
}

func newAttachedScreen(fd int, out io.Writer, detachKey schema.ControlKey) *attachedScreen {
	cols, rows, _ := term.GetSize(fd) // with no size there is no footer
	text := fmt.Sprintf("%s detaches; the agent keeps running", detachKey)
	fmt.Fprint(out, saveTitle)
	return &attachedScreen{fd: fd, out: out, footer: screen.NewFooter(text, cols, rows)}
}

// Write shows the agent's output.
func (s *attachedScreen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(s.footer.Write(output))
	return len(output), err
}

// fit follows the terminal's size, and returns the size that the agent has. Zero leaves that as it is.
func (s *attachedScreen) fit() (cols, rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cols, rows, _ = term.GetSize(s.fd)
	_, _ = s.out.Write(s.footer.Resize(cols, rows)) // the next output meets the same failure
	return cols, s.footer.Rows()
}

func (s *attachedScreen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprint(s.out, string(s.footer.Close())+restoreTitle)
}
