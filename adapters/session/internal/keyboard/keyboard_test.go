package keyboard

import "testing"

// feed types text in pieces of one size.
func feed(detach rune, text string, size int) (forAgent string, detached bool) {
	filter := NewFilter(detach)
	for ; text != "" && !detached; text = text[min(size, len(text)):] {
		var keys []byte
		keys, detached = filter.Take([]byte(text[:min(size, len(text))]))
		forAgent += string(keys)
	}
	return forAgent + string(filter.Flush()), detached
}

func check(t *testing.T, detach rune, text, want string, wantDetached bool) {
	t.Helper()
	for size := 1; size <= len(text); size++ {
		if got, detached := feed(detach, text, size); got != want || detached != wantDetached {
			t.Errorf("%q in pieces of %d gave %q, detached %t", text, size, got, detached)
		}
	}
}

func TestDetachKeys(t *testing.T) {
	for detach, keys := range map[rune][]string{
		']': {
			"\x1d", "\x1b[93;5u", "\x1b[93;197:1u", "\x1b[93;5:2u", "\x1b[93;5;29u", "\x1b[27;5;93~", "\x1b[27;69;93~",
			"\x1b[1098::93;5u", "\x1b[1098:1066:93;133u", "\x1b[1098;5u", "\x1b[27;5;1098~", "\x1b[43::93;5u",
		},
		'q': {"\x11", "\x1b[113;5u", "\x1b[27;5;81~", "\x1b[1081::113;5u", "\x1b[113::97;5u"},
		'^': {"\x1e", "\x1b[54:94;6u", "\x1b[54;6u", "\x1b[27;6;94~"},
		'z': {"\x1a"},
	} {
		for _, key := range keys {
			check(t, detach, "é\x1b"+key+"after", "é\x1b", true)
		}
	}
}

func TestDroppedKeys(t *testing.T) {
	for _, key := range []string{
		"\x1a", "\x1b[122;5u", "\x1b[122;69:3u", "\x1b[1103::122;5u", "\x1b[122::121;5u", "\x1b[27;5;122~", "\x1b[93;5:3u",
	} {
		check(t, ']', "a"+key+"b", "ab", false)
	}
}

func TestOtherKeysPass(t *testing.T) {
	for _, text := range []string{
		"]ъ", "\x1b", "\x1b[", "\x1b[A", "\x1b[93u", "\x1b[93;7u", "\x1b[122;6u", "\x1b[121::122;5u", "\x1b[59::122;5u",
		"\x1b[<0;1;1M", "\x1b[99999999999;5u", "\x1b[200~\x1d\x1a\x1b[93;5u\x1b[201~",
	} {
		check(t, ']', text, text, false)
	}
	check(t, 'q', "\x1d\x1b[97::113;5u", "\x1d\x1b[97::113;5u", false)
	check(t, ']', "\x1b[200~x\x1b[201~\x1d", "\x1b[200~x\x1b[201~", true)
}
