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
	// shellSyntax can chain, redirect or substitute. Quotes make no difference: nothing here parses a shell's language.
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

func isCompound(command string) bool {
	return strings.ContainsAny(command, shellSyntax) || strings.ContainsFunc(command, func(r rune) bool {
		return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
	})
}

// cleanPrefixes refuses a prefix that no command could match, or that any would.
func cleanPrefixes(written []string) (prefixes []string, err error) {
	for _, prefix := range written {
		prefix = strings.Trim(prefix, blanks)
		switch {
		case prefix == "":
			return nil, errors.New(`a prefix is empty; give the start of a command, such as "go test"`)
		case isCompound(prefix):
			return nil, fmt.Errorf("%q would never match: a command with a line break or any of %s always goes to a person", prefix, shellSyntax)
		case !slices.Contains(prefixes, prefix):
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes, nil
}

// match returns the first prefix that a simple command starts with, as whole words.
func (a Allowlist) match(command string) (prefix string, found bool) {
	if isCompound(command) {
		return "", false
	}
	command = strings.TrimLeft(command, blanks)
	for _, prefix := range a.Prefixes {
		if rest, ok := strings.CutPrefix(command, prefix); ok && prefix != "" && (rest == "" || strings.IndexAny(rest, blanks) == 0) {
			return prefix, true
		}
	}
	return "", false
}

// AllowlistState says whether an allowlist releases anything.
type AllowlistState string

// The states.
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
