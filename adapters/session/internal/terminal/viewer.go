package terminal

// maxBacklog is how far a viewer may fall behind before it skips ahead to a repaint.
const maxBacklog = 1 << 20

// A Viewer follows a terminal's output at its own pace. The program never waits for it.
type Viewer struct {
	terminal *Terminal
	wake     chan struct{}

	// Guarded by the terminal's lock.
	backlog  []byte
	stale    bool // it needs a repaint in place of the backlog
	scrolled int  // how many lines had left the screen when it last took output
}

// Watch returns a viewer whose first output repaints the screen.
func (t *Terminal) Watch() *Viewer {
	v := &Viewer{terminal: t, wake: make(chan struct{}, 1), stale: true}
	v.wake <- struct{}{}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.viewers[v] = true
	return v
}

func (v *Viewer) add(output []byte) {
	if len(v.backlog)+len(output) > maxBacklog {
		v.stale = true
	}
	if v.stale {
		v.backlog = nil
	} else {
		v.backlog = append(v.backlog, output...)
	}
	select {
	case v.wake <- struct{}{}:
	default:
	}
}

// Next waits for output. When the terminal closes, or leave does, it returns
// the last of it, followed by what restores the viewer's own terminal, and false.
func (v *Viewer) Next(leave <-chan struct{}) (output []byte, more bool) {
	t := v.terminal
	select {
	case <-v.wake:
		more = true
	case <-t.closed:
	case <-leave:
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	output = v.backlog
	if v.stale {
		output = t.screen.RepaintAfter(v.scrolled)
	}
	v.backlog = nil
	v.stale = false
	v.scrolled = t.screen.Scrolled()
	if !more {
		output = append(output, t.screen.Restore()...)
	}
	return output, more
}

// Close stops collecting output for the viewer.
func (v *Viewer) Close() {
	v.terminal.mu.Lock()
	defer v.terminal.mu.Unlock()
	delete(v.terminal.viewers, v)
}
