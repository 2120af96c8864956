package session

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

const (
	enterAttempts = 3
	firstTimeout  = time.Second // for a sign after Enter; it doubles with each attempt
	noTimeout     = 0
	readPoll      = 5 * time.Millisecond
	slowReadPoll  = 200 * time.Millisecond
	// pasteBytesPerSecond is how slowly a CLI on a busy machine may take in a very long paste.
	pasteBytesPerSecond = 4 << 10
	// The kernel drops what does not fit in its line buffer: 1,024 bytes on macOS.
	lineBuffer = 900

	enter     = "\r"
	flushLine = "\x04" // hands the program an unfinished line
)

// delivery is one attempt to type a message.
type delivery struct {
	sv         *supervisor
	terminal   *terminal.Terminal
	clearFirst bool // the input box may not be empty

	// The supervisor's lock guards the rest. Only the goroutine that types changes message and partlyRead.
	message    message
	entered    bool // Enter has been typed, or is about to be
	taken      bool // the agent has it as a prompt
	takenBack  bool // it was withdrawn from the terminal before the agent read it
	partlyRead bool
}

func (d *delivery) typeMessage() error {
	if d.sv.caps.Hooks || d.terminal.Snapshot().Pastes {
		return d.paste()
	}
	return d.typeLine()
}

// locked evaluates a condition on what the supervisor's lock guards. The next four methods are such conditions.
func (d *delivery) locked(condition func() bool) bool {
	d.sv.mu.Lock()
	defer d.sv.mu.Unlock()
	return condition()
}

func (d *delivery) isTaken() bool     { return d.taken }
func (d *delivery) isTakenBack() bool { return d.takenBack }
func (d *delivery) isInTurn() bool    { return d.sv.tracker.inTurn }

// isRead reports whether nothing that was typed still waits in the terminal.
func (d *delivery) isRead() bool { return d.taken || d.takenBack || !d.terminal.Unread() }

// await polls, because the kernel does not tell when a terminal's input is
// read. It reports whether done, which is called with the lock held, came true in time.
func (d *delivery) await(timeout time.Duration, cancel <-chan struct{}, done func() bool) (bool, error) {
	begun := time.Now()
	for !d.locked(done) {
		waited := time.Since(begun)
		if timeout != noTimeout && waited >= timeout {
			return false, nil
		}
		poll := min(max(waited/10, readPoll), slowReadPoll)
		select {
		case <-time.After(poll):
		case <-cancel:
			return false, errWithdrawn
		case <-d.sv.stopping:
			if d.locked(done) {
				return true, nil
			}
			return false, notLive(d.sv.spec.Task)
		}
	}
	return true, nil
}

// pause waits for a while, unless the session ends.
func (d *delivery) pause(length time.Duration) {
	select {
	case <-time.After(length):
	case <-d.sv.stopping:
	}
}

// confirm starts a turn for an agent that took the message without saying so.
func (d *delivery) confirm() error {
	sv := d.sv
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if d.taken {
		return nil
	}
	d.taken = true
	sv.inbox.noteSubmission(d.message)
	sv.tracker.lastEvent = time.Now()
	sv.tracker.beginTurn()
	sv.requestReview()
	return sv.publish(sv.state.Record)
}

// pieces cuts input so that each part fits the kernel's line buffer, if that is in use.
func pieces(input string, lineBuffered bool) []string {
	if len(input) > lineBuffer && !lineBuffered {
		// One small piece is enough to learn that the agent is reading.
		return []string{input[:lineBuffer], input[lineBuffer:]}
	}
	var parts []string
	for len(input) > lineBuffer {
		part := input[:lineBuffer]
		if !strings.HasSuffix(part, "\n") { // on an empty line it would mean end of file
			part += flushLine
		}
		parts = append(parts, part)
		input = input[lineBuffer:]
	}
	return append(parts, input)
}

// feed types input a piece at a time, as the agent reads it. Until the first
// piece has been read, all of it can be taken back.
func (d *delivery) feed(input string) error {
	parts := []string{input}
	if !d.sv.caps.Hooks { // an idle CLI with hooks is always reading
		parts = pieces(input, d.terminal.LineBuffered())
	}
	for _, part := range parts {
		if err := d.typePart(part); err != nil {
			return err
		}
		err := d.awaitRead()
		takenBack := d.locked(d.isTakenBack)
		if errors.Is(err, ErrNotLive) {
			return err
		}
		// If the agent has read it after all, it is too late to give up.
		if err != nil && !d.locked(d.isRead) {
			d.terminal.Withdraw()
			return err
		}
		if takenBack {
			return errTypeAgain
		}
		d.sv.mu.Lock()
		d.partlyRead = true
		d.sv.mu.Unlock()
	}
	return nil
}

func (d *delivery) typePart(part string) error {
	d.sv.mu.Lock()
	d.entered = strings.HasSuffix(part, enter)
	mayBlock := len(part) > lineBuffer || d.terminal.Unread()
	if mayBlock {
		d.sv.mu.Unlock()
		return d.terminal.Type([]byte(part))
	}
	// The lock stays held, or a report that came just before the keys would be taken to confirm them.
	defer d.sv.mu.Unlock()
	return d.terminal.Type([]byte(part))
}

// awaitRead waits for the agent to read what was typed. Nobody can give up on an
// enqueued message, so that fails once the agent has long had nothing else to do.
func (d *delivery) awaitRead() error {
	cancel := d.message.abandoned
	if d.partlyRead || d.sv.caps.Hooks {
		cancel = nil // half a message is worse than a late one
	}
	if read, err := d.await(firstTimeout, cancel, d.isRead); read || err != nil {
		return err
	}
	d.message.held("the agent is not reading its terminal")

	begun := time.Now()
	hopeless := func() bool {
		tracker := &d.sv.tracker
		if d.message.origin != enqueued || tracker.state != schema.SessionIdle {
			return false
		}
		return time.Since(later(begun, tracker.lastEvent)) >= turnStalls
	}
	if _, err := d.await(noTimeout, cancel, func() bool { return d.isRead() || hopeless() }); err != nil {
		return err
	}
	if !d.locked(d.isRead) {
		return errUnread
	}
	return nil
}

// typeLine types the message as one line. That the agent reads it is the confirmation.
func (d *delivery) typeLine() error {
	lineBuffered := d.terminal.LineBuffered()
	line := schema.OneLine(strings.TrimRight(d.message.text, "\r\n"))
	if err := d.feed(line + enter); err != nil {
		return err
	}
	// A program that was still starting may have discarded the line as it set up its terminal.
	if lineBuffered && !d.terminal.LineBuffered() {
		taken, err := d.await(2*firstTimeout, nil, d.isTaken)
		if err != nil {
			return err
		}
		if !taken {
			return errUnconfirmed
		}
	}
	return d.confirm()
}

// paste types the message between the marks of a bracketed paste, and submits it.
func (d *delivery) paste() error {
	caps := d.sv.caps
	if d.clearFirst && caps.ClearInput != "" {
		if err := d.terminal.Type([]byte(caps.ClearInput)); err != nil {
			return err
		}
		d.pause(caps.EnterDelay)
	}
	text := schema.Printable(strings.TrimRight(d.message.text, "\r\n"))
	isCommand := false
	if caps.Shortcuts {
		text, isCommand = avoidShortcuts(text, cmp.Or(caps.TextMark, " "))
	}
	if isCommand && caps.CommandMenu && len(strings.Fields(text)) == 1 {
		text += " "
	}
	text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	if caps.MidTurn && d.locked(d.isInTurn) {
		if taken, err := d.pasteMidTurn(text); taken || err != nil {
			return err
		}
	} else if err := d.feed(text); err != nil {
		return err
	}
	d.pause(caps.EnterDelay)

	err := d.submit(isCommand)
	d.sv.mu.Lock()
	defer d.sv.mu.Unlock()
	if !d.taken {
		d.sv.tracker.staleInput = true
	}
	return err
}

// pasteMidTurn types a paste and its Enter in one write, because during a turn a
// dialog can open at any moment, and a lone Enter would answer it. If the agent
// does not take it, pasteMidTurn returns when the turn is over.
func (d *delivery) pasteMidTurn(paste string) (taken bool, err error) {
	d.sv.mu.Lock()
	d.message.midTurn = false // any further Enter waits for the turn to end
	d.sv.mu.Unlock()
	if err := d.typePart(paste + enter); err != nil {
		return false, err
	}
	_, err = d.await(noTimeout, nil, func() bool { return d.taken || d.sv.tracker.obstacle(d.message) == "" })
	return d.locked(d.isTaken), err
}

// avoidShortcuts pads text so that an input box takes it as text,
// unless it is meant as one of the CLI's commands.
func avoidShortcuts(text, mark string) (padded string, isCommand bool) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return text, false
	}
	switch text[0] {
	case '!':
		text = mark + text
	case '/':
		name := words[0][1:]
		isCommand = name != "" && !strings.ContainsAny(name, "/.") // otherwise it is a path
		if !isCommand {
			text = mark + text
		}
	}
	if lastWord := words[len(words)-1]; strings.ContainsAny(lastWord, "@$") {
		text += " "
	}
	return text, isCommand
}

// submit types Enter until the agent shows that it has taken the paste: one
// that is still starting, or still laying out the text, swallows the key.
func (d *delivery) submit(isCommand bool) error {
	hooks := d.sv.caps.Hooks
	enterRead := false
	for attempt := range enterAttempts {
		typedAt, err := d.tryEnter()
		if err != nil {
			return err
		}
		if taken, err := d.await(d.enterTimeout(attempt), nil, d.isTaken); taken || err != nil {
			return err
		}
		unread := d.terminal.Unread()
		reacted := !typedAt.IsZero() && !unread && d.terminal.Snapshot().LastOutput.After(typedAt)
		switch {
		case isCommand && reacted:
			return nil // it announces no prompt, and another Enter could choose from its menu
		case !hooks && reacted:
			return d.confirm()
		case !hooks && enterRead && unread:
			d.terminal.Withdraw() // it took the Enter before this one, and stopped reading in order to work
			return d.confirm()
		}
		enterRead = !unread
	}
	d.terminal.Withdraw()
	return errUnconfirmed
}

// tryEnter types Enter if that is still needed and safe, and returns when it did; the zero time if it did not.
func (d *delivery) tryEnter() (time.Time, error) {
	d.sv.mu.Lock()
	d.sv.review()
	d.entered = true
	wanted := !d.taken && d.sv.tracker.obstacle(d.message) == "" && !d.terminal.Unread()
	d.sv.mu.Unlock()
	if !wanted {
		return time.Time{}, nil
	}
	typedAt := time.Now()
	return typedAt, d.terminal.Type([]byte(enter))
}

// enterTimeout is how long to wait for a sign after an attempt, which counts from zero.
func (d *delivery) enterTimeout(attempt int) time.Duration {
	timeout := firstTimeout << attempt
	if d.sv.caps.Hooks && attempt == enterAttempts-1 {
		forLength := time.Duration(len(d.message.text)/pasteBytesPerSecond) * time.Second
		timeout += min(forLength, time.Minute)
	}
	return timeout
}
