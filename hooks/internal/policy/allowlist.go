package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	// shellSyntax can chain, redirect or substitute. Quotes make no difference, since nothing here parses a command.
	shellSyntax = ";&|`$()<>\\"
	blanks      = " \t"
)

// Allowlist says which of an agent's commands need no person.
type Allowlist struct {
	Prefixes []string  `json:"prefixes"`
	SetAt    time.Time `json:"setAt,omitzero"`
	// Until and Count are zero for no limit.
	Until time.Time `json:"until,omitzero"`
	Count int       `json:"count,omitempty"`
	Used  int       `json:"used"`
}

// isCompound reports whether a shell might take a command for more than one.
func isCompound(command string) bool {
	return strings.ContainsAny(command, shellSyntax) || strings.ContainsFunc(command, isControlOrLineBreak)
}

func isControlOrLineBreak(r rune) bool {
	return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

// cleanPrefixes refuses a prefix that no command could match, or that any would.
func cleanPrefixes(written []string) ([]string, error) {
	var prefixes []string
	for _, prefix := range written {
		prefix = strings.Trim(prefix, blanks)
		if prefix == "" {
			return nil, errors.New(`a prefix is empty; give the start of a command, such as "go test"`)
		}
		if isCompound(prefix) {
			return nil, fmt.Errorf("%q would never match: "+
				"a command with a line break or any of %s always goes to a person",
				prefix, shellSyntax)
		}
		if !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes, nil
}

// match returns the first prefix that a simple command starts with.
func (a Allowlist) match(command string) (prefix string, found bool) {
	if isCompound(command) {
		return "", false
	}
	command = strings.TrimLeft(command, blanks)
	for _, prefix := range a.Prefixes {
		if startsWithWords(command, prefix) {
			return prefix, true
		}
	}
	return "", false
}

// startsWithWords is false of a prefix that ends inside a word: "go test" is not the start of "go tester".
func startsWithWords(command, prefix string) bool {
	rest, found := strings.CutPrefix(command, prefix)
	if !found || prefix == "" {
		return false
	}
	return rest == "" || strings.IndexAny(rest, blanks) == 0
}

// AllowlistState says whether an allowlist releases anything.
type AllowlistState string

// Only an active allowlist releases commands.
const (
	NoAllowlist      AllowlistState = "none"
	AllowlistActive  AllowlistState = "active"
	AllowlistExpired AllowlistState = "expired"
	AllowlistUsedUp  AllowlistState = "usedUp"
)

func (a Allowlist) state(now time.Time) AllowlistState {
	switch {
	case len(a.Prefixes) == 0:
		return NoAllowlist
	case a.Count > 0 && a.Used >= a.Count:
		return AllowlistUsedUp
	case !a.Until.IsZero() && !now.Before(a.Until):
		return AllowlistExpired
	}
	return AllowlistActive
}
