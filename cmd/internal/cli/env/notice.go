package env

import (
	"fmt"
	"strings"

	"kangentic/schema"
)

// word is the one place where the command line words a notice or an error:
// its severity becomes a prefix, and each of its actions a command.
func word(notice schema.Notice) string {
	text := notice.Worded(func(action schema.Action) string { return "`" + action.Command() + "`" })
	if notice.Severity == schema.SeverityError {
		// The parts of a joined error stand on lines of their own.
		return "kangentic: " + schema.OneLine(strings.ReplaceAll(text, "\n", "; "))
	}
	return schema.OneLine(notice.Label() + text)
}

// Notify prints a notice on standard error, after any data printed so far.
func (e *Env) Notify(notice schema.Notice) {
	_ = e.Out.Flush() // the last flush reports a failure
	fmt.Fprintln(e.Stderr, word(notice))
}

// PrintError prints the error that ended a command.
func (e *Env) PrintError(err error) { e.Notify(schema.NoticeOf(err)) }

// WarnInsideGit prints an error as a warning that names the program, since it stands amid git's own output.
func (e *Env) WarnInsideGit(err error) { e.Say("kangentic: " + word(schema.WarningOf(err))) }

// Say prints a remark on standard error, where it stays apart from the data.
func (e *Env) Say(text string) { e.Notify(remark(text)) }

// Sayf is Say with a format.
func (e *Env) Sayf(format string, args ...any) { e.Say(fmt.Sprintf(format, args...)) }

// SayConcurrently is Say for any goroutine. It leaves Out alone, which only the command's own may use.
func (e *Env) SayConcurrently(text string) { fmt.Fprintln(e.Stderr, word(remark(text))) }

func remark(text string) schema.Notice {
	return schema.Notice{Severity: schema.SeverityInfo, Text: text}
}

// WarnOfLayout prints what is doubtful in a layout file.
func (e *Env) WarnOfLayout(warnings ...schema.Warning) {
	for _, warning := range warnings {
		e.Notify(schema.AboutLayout.Warnf("%s", warning.String()))
	}
}
