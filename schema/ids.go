package schema

import (
	"crypto/rand"
	"strings"
)

// TaskID names a task in every clone, for good.
type TaskID string

// EventID names one event. Events with the same id are the same event.
type EventID string

// CloneID tells one clone of a repository from the others without naming its host.
type CloneID string

// SessionID names one conversation with an agent. It stays the same when the
// conversation is suspended and resumed.
type SessionID string

// ColumnID names a column across renames.
type ColumnID string

// Branch is a git branch's name without "refs/heads/".
type Branch string

// Crockford's base32 has no letters that look like digits.
const idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

const (
	// TaskIDLength is the number of characters in a TaskID.
	TaskIDLength  = 8
	eventIDLength = 12
)

// RandomID returns length random characters of lower-case Crockford base32.
func RandomID(length int) string {
	id := make([]byte, length)
	_, _ = rand.Read(id) // documented never to fail
	for i, b := range id {
		id[i] = idAlphabet[int(b)%len(idAlphabet)]
	}
	return string(id)
}

// NewTaskID returns a random task id.
func NewTaskID() TaskID { return TaskID(RandomID(TaskIDLength)) }

// NewEventID returns a random event id.
func NewEventID() EventID { return EventID(RandomID(eventIDLength)) }

// NewCloneID returns a random clone id.
func NewCloneID() CloneID { return CloneID(RandomID(8)) }

// NewSessionID returns a random session id.
func NewSessionID() SessionID { return SessionID(RandomID(10)) }

// Valid reports whether id is well formed, and so safe in a path or a ref.
func (id TaskID) Valid() bool { return len(id) == TaskIDLength && isBase32(string(id)) }

// Valid reports whether id is well formed, and so safe in a path.
func (id SessionID) Valid() bool { return id != "" && isBase32(string(id)) }

func isBase32(s string) bool { return strings.Trim(s, idAlphabet) == "" }

// Valid reports whether git takes b as a branch's name. Names arrive from
// teammates, so this also keeps out anything that git would read as an option
// or as a revision expression.
func (b Branch) Valid() bool {
	name := string(b)
	switch {
	case name == "", name == "@", name == "HEAD":
		return false
	case strings.HasPrefix(name, "-"), strings.HasSuffix(name, "."):
		return false
	case strings.Contains(name, ".."), strings.Contains(name, "@{"), strings.ContainsAny(name, `~^:?*[\`):
		return false
	case strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == 0x7f }):
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return true
}
