// Package keyboard picks, out of what a person types at an agent's terminal, the keys that are not for the agent.
package keyboard

import (
	"bytes"
	"regexp"
	"slices"
	"time"
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"

	// escapeWait is short, since Escape and Alt-[ are keys too. Nothing else that starts a sequence is.
	escapeWait   = 50 * time.Millisecond
	sequenceWait = time.Second
	// maxSequence bounds what is held back. No key is longer.
	maxSequence = 64
)

var (
	wholeSequence = regexp.MustCompile(`^\x1b\[[0-?]*[ -/]*[@-~]`)
	cutSequence   = regexp.MustCompile(`^\x1b(\[[0-?]*)?$`)
)

// A Filter ends at the detach key, and drops Ctrl-Z: an agent would suspend itself and wait for a shell's fg, and
// there is no shell. Pasted text passes as it is.
type Filter struct {
	detach  rune
	held    []byte // the start of a sequence
	pasting bool
}

// NewFilter returns a filter whose detach key is Ctrl with a lower-case character.
func NewFilter(detach rune) *Filter { return &Filter{detach: detach} }

// Take returns what the agent is to get of typed, and whether the detach key came after that.
func (f *Filter) Take(typed []byte) (forAgent []byte, detached bool) {
	rest := slices.Concat(f.held, typed)
	f.held = nil
	for len(rest) > 0 {
		if rest[0] == '\x1b' && len(rest) < maxSequence && cutSequence.Match(rest) {
			f.held = rest
			break
		}
		key := firstKey(rest)
		rest = rest[len(key):]
		if f.pasting || string(key) == pasteStart {
			f.pasting = string(key) != pasteEnd
			forAgent = append(forAgent, key...)
			continue
		}
		chord := decode(key)
		switch {
		case chord.is(f.detach) && !chord.released:
			return forAgent, true
		case !chord.is(f.detach) && !chord.is('z'):
			forAgent = append(forAgent, key...)
		}
	}
	return forAgent, false
}

// Patience is how long to wait for the rest of a sequence or a paste before calling Flush. It is zero for no limit.
func (f *Filter) Patience() time.Duration {
	switch {
	case f.pasting, len(f.held) > len("\x1b["):
		return sequenceWait
	case len(f.held) > 0:
		return escapeWait
	}
	return 0
}

// Flush gives up what is held back. It ends a paste too, or one whose end was lost would disable the detach key.
func (f *Filter) Flush() []byte {
	held := f.held
	f.held = nil
	f.pasting = false
	return held
}

// firstKey returns the control sequence that typed starts with, or else its first byte.
func firstKey(typed []byte) []byte {
	if bytes.HasPrefix(typed, []byte("\x1b[")) {
		if sequence := wholeSequence.Find(typed); sequence != nil {
			return sequence
		}
	}
	return typed[:1]
}
