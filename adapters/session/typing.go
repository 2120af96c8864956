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
	firstPatience = time.Second // for a sign after Enter; it doubles with each attempt
	readPoll      = 5 * time.Millisecond
	slowReadPoll  = 200 * time.Millisecond
	// The kernel drops what does not fit in its line buffer: 1,024 bytes on macOS.
	lineBuffer = 900

	enter     = "\r"
	flushLine = "\x04" // hands the program an unfinished line
)

// delivery is one attempt to type a message.
type delivery struct {
	*typing
	sv       *supervisor
	terminal *terminal.Terminal
	clear    bool // the input box may not be empty
}

// locked evaluates a condition on what the supervisor's lock guards.
func (d delivery) locked(condition func() bool) bool {
	d.sv.mu.Lock()
	defer d.sv.mu.Unlock()
	return condition()
}

// await polls, because the kernel does not tell when a terminal's input is
// read. It reports whether done came true in time; zero patience has no limit.
func (d delivery) await(patience time.Duration, cancel <-chan struct{}, done func() bool) (bool, error) {
	for begun := time.Now(); !d.locked(done); {
		waited := time.Since(begun)
		if patience > 0 && waited >= patience {
			return false, nil
		}
		select {
		case <-time.After(min(max(waited/10, readPoll), slowReadPoll)):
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
func (d delivery) pause(length time.Duration) {
	select {
	case <-time.After(length):
	case <-d.sv.stopping:
	}
}

// confirm starts a turn for an agent that took the message without saying so.
func (d delivery) confirm() error {
	d.sv.mu.Lock()
	defer d.sv.mu.Unlock()
	if d.taken {
		return nil
	}
	d.taken = true
	d.sv.noteSubmission(d.message)
	d.sv.tracker.lastEvent = time.Now()
	d.sv.tracker.beginTurn()
	d.sv.poke()
	return d.sv.publish(d.sv.state.Record)
}

// pieces cuts input so that each part fits the kernel's line buffer, if that is in use.
func pieces(input string, lineBuffered bool) []string {
	var parts []string
	// Without that buffer, one small piece is enough to learn that the agent is reading.
	for len(input) > lineBuffer && (lineBuffered || parts == nil) {
		part := input[:lineBuffer]
		if lineBuffered && !strings.HasSuffix(part, "\n") { // on an empty line it would mean end of file
			part += flushLine
		}
		parts = append(parts, part)
		input = input[lineBuffer:]
	}
	return append(parts, input)
}

// feed types input a piece at a time, as the agent reads it. Until the first
// piece has been read, all of it can be taken back.
func (d delivery) feed(input string) error {
	parts := []string{input}
	if !d.sv.caps.Hooks { // an idle CLI with hooks is always reading
		parts = pieces(input, d.terminal.LineBuffered())
	}
	read := func() bool { return d.taken || d.takenBack || !d.terminal.Unread() }
	for _, part := range parts {
		if err := d.typePart(part); err != nil {
			return err
		}
		cancel := d.abandoned
		if d.partlyRead || d.sv.caps.Hooks {
			cancel = nil // half a message is worse than a late one
		}
		ok, err := d.await(firstPatience, cancel, read)
		if !ok && err == nil {
			d.held("the agent is not reading its terminal")
			err = d.awaitReader(cancel, read)
		}
		takenBack := d.locked(func() bool { return d.takenBack })
		switch {
		case errors.Is(err, ErrNotLive):
			return err
		case err != nil && !d.locked(read):
			d.terminal.Withdraw()
			return err
		case takenBack:
			return errTypeAgain
		}
		d.sv.mu.Lock()
		d.partlyRead = true
		d.sv.mu.Unlock()
	}
	return nil
}

func (d delivery) typePart(part string) error {
	d.sv.mu.Lock()
	d.entered = strings.HasSuffix(part, enter)
	if len(part) <= lineBuffer && !d.terminal.Unread() {
		// This cannot block, and a report that came before it would be taken to confirm it.
		defer d.sv.mu.Unlock()
	} else {
		d.sv.mu.Unlock()
	}
	return d.terminal.Type([]byte(part))
}

// awaitReader waits for the agent to read. Nobody can give up on an enqueued
// message, so that fails once the agent has long had nothing else to do.
func (d delivery) awaitReader(cancel <-chan struct{}, read func() bool) error {
	begun := time.Now()
	tracker := &d.sv.tracker
	_, err := d.await(0, cancel, func() bool {
		return read() || d.origin == enqueued && tracker.state == schema.SessionIdle &&
			time.Since(later(begun, tracker.lastEvent)) >= turnStalls
	})
	if err == nil && !d.locked(read) {
		return errUnread
	}
	return err
}

// typeLine types the message as one line. That the agent reads it is the confirmation.
func (d delivery) typeLine() error {
	lineBuffered := d.terminal.LineBuffered()
	if err := d.feed(schema.OneLine(strings.TrimRight(d.text, "\r\n")) + enter); err != nil {
		return err
	}
	// A program that was still starting may have discarded the line as it set up its terminal.
	if lineBuffered && !d.terminal.LineBuffered() {
		if ok, err := d.await(2*firstPatience, nil, func() bool { return d.taken }); !ok {
			return cmp.Or(err, errUnconfirmed)
		}
	}
	return d.confirm()
}

// paste types the message between the marks of a bracketed paste, and submits it.
func (d delivery) paste() error {
	caps := d.sv.caps
	if d.clear && caps.ClearInput != "" {
		if err := d.terminal.Type([]byte(caps.ClearInput)); err != nil {
			return err
		}
		d.pause(caps.EnterDelay)
	}
	text := schema.Printable(strings.TrimRight(d.text, "\r\n"))
	isCommand := false
	if caps.Shortcuts {
		text, isCommand = avoidShortcuts(text, cmp.Or(caps.TextMark, " "))
	}
	if isCommand && caps.CommandMenu && len(strings.Fields(text)) == 1 {
		text += " "
	}
	text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	if caps.MidTurn && d.locked(func() bool { return d.sv.tracker.inTurn }) {
		if taken, err := d.interject(text); taken || err != nil {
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

// interject types a paste and its Enter in one write, because during a turn a
// dialog can open at any moment, and a lone Enter would answer it. If the agent
// does not take it, interject returns when the turn is over.
func (d delivery) interject(paste string) (taken bool, err error) {
	d.sv.mu.Lock()
	d.midTurn = false
	d.sv.mu.Unlock()
	if err := d.typePart(paste + enter); err != nil {
		return false, err
	}
	_, err = d.await(0, nil, func() bool { return d.taken || d.sv.tracker.obstacle(d.message) == "" })
	return d.locked(func() bool { return d.taken }), err
}

// avoidShortcuts pads text so that an input box takes it as text,
// unless it is meant as one of the CLI's commands.
func avoidShortcuts(text, mark string) (padded string, isCommand bool) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return text, false
	}
	isCommand = text[0] == '/' && len(words[0]) > 1 && !strings.ContainsAny(words[0][1:], "/.")
	if text[0] == '!' || text[0] == '/' && !isCommand {
		text = mark + text
	}
	if strings.ContainsAny(words[len(words)-1], "@$") {
		text += " "
	}
	return text, isCommand
}

// submit types Enter until the agent shows that it has taken the paste: one
// that is still starting, or still laying out the text, swallows the key.
func (d delivery) submit(isCommand bool) error {
	hooks := d.sv.caps.Hooks
	taken := func() bool { return d.taken }
	enterRead := false
	for attempt := range enterAttempts {
		var typed time.Time
		if d.locked(func() bool {
			d.sv.review()
			d.entered = true
			return !d.taken && d.sv.tracker.obstacle(d.message) == "" && !d.terminal.Unread()
		}) {
			typed = time.Now()
			if err := d.terminal.Type([]byte(enter)); err != nil {
				return err
			}
		}
		patience := firstPatience << attempt
		if hooks && attempt == enterAttempts-1 { // on a busy machine a CLI takes long over a very long paste
			patience += min(time.Duration(len(d.text)/(4<<10))*time.Second, time.Minute)
		}
		if ok, err := d.await(patience, nil, taken); ok || err != nil {
			return err
		}
		unread := d.terminal.Unread()
		reacted := !typed.IsZero() && !unread && d.terminal.Snapshot().LastOutput.After(typed)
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
