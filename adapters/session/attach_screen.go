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
	begun  bool // the agent's output has reached the terminal
}

func newAttachedScreen(fd int, out io.Writer, detachKey schema.ControlKey) *attachedScreen {
	cols, rows, _ := term.GetSize(fd) // with no size there is no footer
	text := fmt.Sprintf("%s detaches; the agent keeps running", detachKey)
	return &attachedScreen{fd: fd, out: out, footer: screen.NewFooter(text, cols, rows)}
}

// Write shows the agent's output.
func (s *attachedScreen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown := s.footer.Write(output)
	if !s.begun {
		s.begun = true
		shown = append([]byte(saveTitle), shown...)
	}
	_, err := s.out.Write(shown)
	return len(output), err
}

// fit follows the terminal's size, and returns the size that the agent has. Zero leaves that as it is.
func (s *attachedScreen) fit() (cols, rows int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cols, rows, _ = term.GetSize(s.fd)
	if repaint := s.footer.Resize(cols, rows); len(repaint) > 0 {
		_, _ = s.out.Write(repaint) // the next output meets the same failure
	}
	return cols, s.footer.Rows()
}

func (s *attachedScreen) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	removal := s.footer.Close()
	if s.begun {
		fmt.Fprint(s.out, string(removal)+restoreTitle)
	}
}
