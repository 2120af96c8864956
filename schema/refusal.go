package schema

import (
	"fmt"
	"slices"
)

// Fault is what is wrong with a command.
type Fault int

// The faults that a front end may need to tell apart.
const (
	// Unknown is a task or a column that is not on the board.
	Unknown Fault = iota + 1
	// Invalid is an ambiguous name, or a value that cannot be stored.
	Invalid
	// Forbidden is something that this caller may not do.
	Forbidden
	// Conflict is a command that the state of the board, the task or the clone does not allow now.
	Conflict
	// Unapproved is something that runs code, and that a person has not yet approved in this clone.
	Unapproved
	// Outdated is data that only a newer build can read.
	Outdated
	// Failed is no fault of the command: a file is damaged, or a program that it needs has failed.
	Failed
)

// Kind returns the fault as front ends show it.
func (f Fault) Kind() NoticeKind {
	switch f {
	case Unknown:
		return ErrorUnknown
	case Invalid:
		return ErrorInvalid
	case Forbidden:
		return ErrorForbidden
	case Unapproved:
		return ErrorUnapproved
	case Outdated:
		return ErrorOutdated
	case Failed:
		return ErrorFailed
	}
	return ErrorConflict
}

// blamesCaller reports whether the command itself is at fault, whatever error lies beneath.
func (f Fault) blamesCaller() bool { return f == Unknown || f == Invalid || f == Forbidden }

// Refusal is an error that says which argument of a command is at fault, and how.
type Refusal struct {
	Fault Fault
	// Field is the argument's key in JSON, if one argument is to blame.
	Field string
	// Name is what was looked for, if Field is "task" or "column". A command may take several of those.
	Name string
	Err  error
}

func (r *Refusal) Error() string { return r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// Errorf returns a Refusal. Any Action among args becomes one of its next actions.
func (f Fault) Errorf(field, format string, args ...any) error {
	return f.Lookupf(field, "", format, args...)
}

// Lookupf returns the Refusal of a task's or a column's name.
func (f Fault) Lookupf(field, name, format string, args ...any) error {
	return &Refusal{Fault: f, Field: field, Name: name, Err: Errorf(format, args...)}
}

// Errorf is fmt.Errorf that keeps each Action among args as data. The error has the kind of any error that it
// wraps, and is a conflict otherwise.
func Errorf(format string, args ...any) error {
	return WithActions(fmt.Errorf(format, args...), actionsAmong(args)...)
}

// WithActions attaches next actions to an error whose text already names them.
func WithActions(err error, next ...Action) error {
	if err == nil || len(next) == 0 {
		return err
	}
	return &advisedError{err: err, next: next}
}

type advisedError struct {
	err  error
	next []Action
}

func (e *advisedError) Error() string  { return e.err.Error() }
func (e *advisedError) Unwrap() error  { return e.err }
func (e *advisedError) Next() []Action { return e.next }

// ActionsOf returns the next actions of an error, and of every error that it wraps, each once.
// An error type offers its own with a method Next() []Action.
func ActionsOf(err error) []Action {
	var actions []Action
	if advised, ok := err.(interface{ Next() []Action }); ok {
		actions = addActions(actions, advised.Next())
	}
	switch wrapper := err.(type) { //nolint:errorlint // this is the walk down the chain
	case interface{ Unwrap() error }:
		actions = addActions(actions, ActionsOf(wrapper.Unwrap()))
	case interface{ Unwrap() []error }:
		for _, inner := range wrapper.Unwrap() {
			actions = addActions(actions, ActionsOf(inner))
		}
	}
	return actions
}

// actionsAmong finds the actions in the arguments of a format, also inside errors and notices.
func actionsAmong(args []any) []Action {
	var actions []Action
	for _, arg := range args {
		switch arg := arg.(type) {
		case Action:
			actions = addActions(actions, []Action{arg})
		case Notice:
			actions = addActions(actions, arg.Next)
		case error:
			actions = addActions(actions, ActionsOf(arg))
		}
	}
	return actions
}

func addActions(actions, more []Action) []Action {
	for _, action := range more {
		known := slices.ContainsFunc(actions, func(a Action) bool { return a.Command() == action.Command() })
		if !known {
			actions = append(actions, action)
		}
	}
	return actions
}
