package schema

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// NoticeKind says what went wrong, for an error, or what a notice is about.
type NoticeKind string

// The kinds of errors. All but the last are the Faults of a Refusal.
const (
	ErrorUnknown    NoticeKind = "unknown"
	ErrorInvalid    NoticeKind = "invalid"
	ErrorForbidden  NoticeKind = "forbidden"
	ErrorConflict   NoticeKind = "conflict"
	ErrorUnapproved NoticeKind = "unapproved"
	ErrorOutdated   NoticeKind = "outdated"
	// ErrorFailed is a failure of the disk, the system, git or another program, or a damaged file.
	ErrorFailed      NoticeKind = "failed"
	ErrorInterrupted NoticeKind = "interrupted"
)

// The kinds of notices that report no error.
const (
	AboutTask        NoticeKind = "task"
	AboutLayout      NoticeKind = "layout"
	AboutApproval    NoticeKind = "approval"
	AboutSession     NoticeKind = "session"
	AboutWorktree    NoticeKind = "worktree"
	AboutAutomation  NoticeKind = "automation"
	AboutProcess     NoticeKind = "process"
	AboutPullRequest NoticeKind = "pullRequest"
	AboutSharing     NoticeKind = "sharing"
	AboutExchange    NoticeKind = "exchange"
	AboutSetup       NoticeKind = "setup"
)

// The severities below a warning. A note tells of a side effect that the person may not expect.
const (
	SeverityNote Severity = "note"
	SeverityInfo Severity = "info"
)

// Notice is an error, or something that an operation says along the way, as data.
type Notice struct {
	Kind     NoticeKind `json:"kind"`
	Severity Severity   `json:"severity"`
	// Text is for people. Nothing may be decided by it.
	Text string `json:"text"`
	// Next holds the actions that Text names, in order.
	Next []Action `json:"next,omitempty"`
}

// Infof returns a notice of how an operation goes. Any Action among args becomes one of its next actions.
func (k NoticeKind) Infof(format string, args ...any) Notice {
	return k.noticef(SeverityInfo, format, args...)
}

// Notef is Infof for a side effect that the person may not expect.
func (k NoticeKind) Notef(format string, args ...any) Notice {
	return k.noticef(SeverityNote, format, args...)
}

// Warnf is Infof for something that went wrong, while the operation itself goes on.
func (k NoticeKind) Warnf(format string, args ...any) Notice {
	return k.noticef(SeverityWarning, format, args...)
}

func (k NoticeKind) noticef(severity Severity, format string, args ...any) Notice {
	return Notice{Kind: k, Severity: severity, Text: fmt.Sprintf(format, args...), Next: actionsAmong(args)}
}

// NoticeOf describes an error, which must not be nil.
func NoticeOf(err error) Notice {
	return Notice{Kind: KindOf(err), Severity: SeverityError, Text: err.Error(), Next: ActionsOf(err)}
}

// WarningOf describes an error that did not stop the operation.
func WarningOf(err error) Notice {
	notice := NoticeOf(err)
	notice.Severity = SeverityWarning
	return notice
}

// KindOf gives every error a kind. One that names none, and is no failure of the system, is a conflict.
func KindOf(err error) NoticeKind {
	refusal, refused := errors.AsType[*Refusal](err)
	if refused && refusal.Fault.blamesCaller() {
		return refusal.Fault.Kind()
	}
	if errors.Is(err, context.Canceled) {
		return ErrorInterrupted
	}
	if isSystemFailure(err) {
		return ErrorFailed
	}
	if refused {
		return refusal.Fault.Kind()
	}
	if typed, ok := errors.AsType[kindedError](err); ok {
		return typed.Kind()
	}
	return ErrorConflict
}

// kindedError is an error type that knows its own kind.
type kindedError interface {
	error
	Kind() NoticeKind
}

func isSystemFailure(err error) bool {
	if typed, ok := errors.AsType[kindedError](err); ok && typed.Kind() == ErrorFailed {
		return true
	}
	return is[*fs.PathError](err) || is[*os.LinkError](err) || is[syscall.Errno](err)
}

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}

// Worded returns the text, with each of its actions as word puts it.
func (n Notice) Worded(word func(Action) string) string {
	var pairs []string
	for _, action := range n.Next {
		pairs = append(pairs, action.String(), word(action))
	}
	return strings.NewReplacer(pairs...).Replace(n.Text)
}

// Label returns what stands before the text where a notice is shown as one line.
func (n Notice) Label() string {
	if n.Severity == SeverityWarning || n.Severity == SeverityNote {
		return string(n.Severity) + ": "
	}
	return ""
}

// String is the wording for a reader with no front end: a log, or a Go program.
func (n Notice) String() string { return n.Label() + n.Text }
