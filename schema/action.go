package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Action is what to do next about an error or a notice. Each front end words it in its own way: the command line
// as a command, MCP as a tool, and REST as fields. Give one as an argument to Fault.Errorf or NoticeKind.Infof,
// with %s.
type Action struct {
	Op Op `json:"op"`
	// Task is the id of the task to act on, in full or short.
	Task string `json:"task,omitempty"`
	// Args are further operands. A word in capitals stands for a value that the caller must choose.
	Args    []string       `json:"args,omitempty"`
	Options []ActionOption `json:"options,omitempty"`
}

// ActionOption is a named argument of an Action. A switch has no value.
type ActionOption struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
}

// Action returns the operation with no arguments.
func (op Op) Action() Action { return Action{Op: op} }

// asNext returns the operation as a list of next actions, which is empty for no operation.
func (op Op) asNext() []Action {
	if op == "" {
		return nil
	}
	return []Action{op.Action()}
}

// On returns the operation applied to a task.
func (op Op) On(task TaskID, args ...string) Action {
	return Action{Op: op, Task: string(task), Args: args}
}

// Of returns the operation applied to something other than a task.
func (op Op) Of(args ...string) Action { return Action{Op: op, Args: args} }

// With returns the action with one more option. The value of a switch is empty.
func (a Action) With(name, value string) Action {
	a.Options = append(slices.Clone(a.Options), ActionOption{Name: name, Value: value})
	return a
}

// Command returns the command line that does the action.
func (a Action) Command() string {
	words := []string{"kangentic", string(a.Op)}
	if a.Task != "" {
		words = append(words, a.Task)
	}
	words = append(words, a.Args...)
	for _, option := range a.Options {
		words = append(words, "--"+option.Name)
		if option.Value != "" {
			words = append(words, option.Value)
		}
	}
	return strings.Join(words, " ")
}

// String is the wording for a reader with no front end: a log, a stored text, or a Go program.
func (a Action) String() string { return fmt.Sprintf("`%s`", a.Command()) }
