package schema

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kangentic/schema/internal/jsontree"
)

// Check is a shell command that work must pass before it lands. Its exit code decides.
type Check struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	// TimeoutMinutes is 0 for the default.
	TimeoutMinutes int `json:"timeoutMinutes,omitempty"`
}

const (
	defaultCheckMinutes = 10
	maxCheckMinutes     = 24 * 60
)

// Timeout is how long the check may run.
func (c Check) Timeout() time.Duration {
	return time.Duration(cmp.Or(c.TimeoutMinutes, defaultCheckMinutes)) * time.Minute
}

// readChecks also returns the first reason why the list may be incomplete. Other parts of a layout are skipped when
// they cannot be read, but a skipped check would let work land that the team wants stopped.
func readChecks(team *layoutObject) (checks []Check, unreadable *Warning) {
	refuse := func(o *layoutObject, at *jsontree.Node, cause string) {
		o.warnOfMistake(at, "%s; nothing can land until that is mended", cause)
		if unreadable == nil {
			last := (*o.warnings)[len(*o.warnings)-1].Warning
			last.Message = last.cause()
			unreadable = &last
		}
	}
	list := team.get("checks")
	for _, member := range team.node.Members {
		if hidesChecks(member, list) {
			refuse(team, member.Value, `the checks must be in one list, under the key "checks"`)
		}
	}
	if list == nil {
		return nil, unreadable
	}
	if list.Kind != jsontree.Array {
		refuse(team, list, "checks is not a list")
		return nil, unreadable
	}

	for _, node := range list.Items {
		check := Check{Name: strings.TrimSpace(node.TextOf("name")), Command: node.TextOf("command")}
		o := team.child(node, named("check", check.Name))
		if cause := check.fault(checks); cause != "" {
			refuse(o, node, cause)
			continue
		}
		o.known = []string{"name", "command"}
		check.TimeoutMinutes = o.count("timeoutMinutes", maxCheckMinutes, "the default")
		o.checkKeys()
		checks = append(checks, check)
	}
	return checks, unreadable
}

// hidesChecks is true of a list that is not the one in use, under a key that repeats or misspells "checks".
func hidesChecks(member jsontree.Member, inUse *jsontree.Node) bool {
	if member.Value == inUse || len(member.Value.Items) == 0 {
		return false
	}
	return typos(strings.ToLower(member.Key), "checks", 1) <= 1
}

// fault says what keeps the check from joining the others, if anything does.
func (c Check) fault(others []Check) string {
	switch {
	case c.Name == "" || strings.TrimSpace(c.Command) == "":
		return "a check needs a name and a command, both as text"
	case c.Name != OneLine(c.Name):
		return "a check's name must be one line of plain text"
	case strings.ContainsRune(c.Command, 0):
		return "no shell can run a command that holds a NUL character"
	case slices.ContainsFunc(others, func(other Check) bool { return nameKey(other.Name) == nameKey(c.Name) }):
		return "another check has this name"
	}
	return ""
}
