package schema

import (
	"encoding/json"
	"strings"
)

// ControlKey names a key that is pressed with Ctrl, such as "Ctrl-]".
type ControlKey string

// Character returns the key's lower-case character. It is not ok for a name that is no such key, or for a key that a
// terminal cannot tell from Backspace, Tab, Enter or Escape, or for Ctrl-C, which an agent needs.
func (k ControlKey) Character() (character rune, ok bool) {
	const usable = `abdefgklnopqrstuvwxyz\]^_`
	for _, prefix := range []string{"ctrl-", "ctrl+", "c-", "^"} {
		rest, found := strings.CutPrefix(strings.ToLower(string(k)), prefix)
		if found && len(rest) == 1 && strings.Contains(usable, rest) {
			return rune(rest[0]), true
		}
	}
	return 0, false
}

// String spells the key as hints do.
func (k ControlKey) String() string {
	character, ok := k.Character()
	if !ok {
		return string(k)
	}
	return "Ctrl-" + strings.ToUpper(string(character))
}

func controlKeyValue() configValue[ControlKey] {
	return configValue[ControlKey]{
		expected: `Ctrl with one of \ ] ^ _ or a letter other than C, H, I, J and M, such as Ctrl-Q`,
		fromText: func(typed string) json.RawMessage { return jsonText(ControlKey(typed).String()) },
		valid: func(key ControlKey) bool {
			_, ok := key.Character()
			return ok
		},
	}
}
