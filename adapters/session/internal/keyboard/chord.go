package keyboard

import (
	"regexp"
	"slices"
	"strconv"
	"unicode"
)

// The bits of a key's modifiers.
const (
	shift    = 1
	ctrl     = 4
	capsLock = 64
	numLock  = 128
)

// An agent may ask the terminal for either of these encodings.
var (
	// CSI code:shifted:base ; modifiers:event ; text u
	kittyKey = regexp.MustCompile(`^\x1b\[(\d+)(?::(\d*))?(?::(\d*))?;(\d+)(?::(\d))?(?:;[\d:]*)?u$`)
	// CSI 27 ; modifiers ; code ~
	otherKey = regexp.MustCompile(`^\x1b\[27;(\d+);(\d+)~$`)
)

// chord is a key with its modifiers.
type chord struct {
	character rune // in the person's layout
	shifted   rune
	base      rune // of the key in the same place on a US keyboard, if the terminal says
	modifiers int
	released  bool
}

// decode returns the zero chord for what is no key with modifiers.
func decode(key []byte) chord {
	if len(key) == 1 {
		if key[0] >= ' ' {
			return chord{}
		}
		return chord{character: unicode.ToLower(rune(key[0]) + '@'), modifiers: ctrl}
	}
	if parts := kittyKey.FindSubmatch(key); parts != nil {
		const release = 3
		return chord{
			character: unicode.ToLower(number(parts[1])),
			shifted:   number(parts[2]),
			base:      number(parts[3]),
			modifiers: int(number(parts[4])) - 1,
			released:  number(parts[5]) == release,
		}
	}
	if parts := otherKey.FindSubmatch(key); parts != nil {
		return chord{character: unicode.ToLower(number(parts[2])), modifiers: int(number(parts[1])) - 1}
	}
	return chord{}
}

func number(digits []byte) rune {
	n, _ := strconv.ParseInt(string(digits), 10, 32) // a part that is left out is zero
	return rune(n)
}

// is reports whether the chord is Ctrl with a character, or with the key that has it on a US keyboard.
func (c chord) is(character rune) bool {
	switch c.modifiers &^ (capsLock | numLock) {
	case ctrl:
		return c.character == character || c.standsFor(character)
	case ctrl | shift: // some signs need Shift
		onUS := map[rune]rune{'6': '^', '-': '_'}
		return !isLatin(character) && slices.Contains([]rune{c.character, c.shifted, onUS[c.character]}, character)
	}
	return false
}

// standsFor goes by the key's place. It does not for a Latin letter: on a German keyboard, Ctrl-Y is in the place of Z.
func (c chord) standsFor(character rune) bool {
	switch {
	case isLatin(c.character), isLatin(character) && c.character <= unicode.MaxASCII:
		return false
	case c.base != 0:
		return c.base == character
	}
	// A terminal tells the place only if the agent has asked for that.
	const (
		russian = "йцукенгшщзхъфывапролдячсмить"
		us      = "qwertyuiop[]asdfghjklzxcvbnm"
	)
	place := slices.Index([]rune(russian), c.character)
	return place >= 0 && rune(us[place]) == character
}

func isLatin(character rune) bool { return character >= 'a' && character <= 'z' }
