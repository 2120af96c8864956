// Package checkrun runs checks in a folder. It knows nothing of tasks, and records nothing.
package checkrun

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees/shell"
)

// Progress hears of each check as it begins, and as it ends.
type Progress func(view.CheckProgress)

// Place is where checks run, and what they are told of their task.
type Place struct {
	Dir       string
	Variables schema.Variables
}

// A shell exits with these if it cannot run a command.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

var (
	errTimeLimit = errors.New("the time limit is reached")
	errFlood     = fmt.Errorf("it was stopped after it had printed %d MiB", floodBytes>>20)
)

// Run runs the checks one after another, even after a failure. Once ctx ends, the rest are cancelled.
func (p Place) Run(ctx context.Context, checks []schema.Check, progress Progress) view.CheckResults {
	results := view.CheckResults{}
	for i, check := range checks {
		step := view.CheckProgress{Name: check.Name, Number: i + 1, Total: len(checks)}
		progress(step)
		result := p.run(ctx, check, check.Timeout())
		results = append(results, result)
		step.Result = &result
		progress(step)
	}
	return results
}

func (p Place) run(ctx context.Context, check schema.Check, limit time.Duration) view.CheckResult {
	limited, cancel := context.WithTimeoutCause(ctx, limit, errTimeLimit)
	defer cancel()
	limited, stop := context.WithCancelCause(limited)
	defer stop(nil)

	output := &boundedOutput{onFlood: func() { stop(errFlood) }}
	script := automation.Script{Template: check.Command, Variables: p.Variables, Dir: p.Dir}
	began := time.Now()
	strays, err := script.Stream(limited, "check "+check.Name, output)
	result := view.CheckResult{
		Name:       check.Name,
		Command:    check.Command,
		Status:     view.CheckFailed,
		ExitCode:   -1,
		DurationMS: time.Since(began).Milliseconds(),
		Output:     output.Text(),
	}

	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		result.Status = view.CheckPassed
		result.ExitCode = 0
	case ctx.Err() != nil:
		result.Status = view.CheckCanceled
	case errors.Is(err, errTimeLimit):
		result.Status = view.CheckTimedOut
		result.Detail = fmt.Sprintf("it was stopped after %s; raise its timeoutMinutes if it needs longer, "+
			"and see that it does not wait for input or watch files", limit)
	case hasExited:
		describeExit(&result, exit)
	default:
		result.Detail = schema.OneLine(err.Error())
	}
	noteStrays(&result, strays)
	return result
}

// asksForInput matches what common tools print when they find no input or no terminal. It only chooses advice.
var asksForInput = regexp.MustCompile(`(?i)/dev/tty|not a (tty|terminal)|EOFError|\bstdin\b|end of input`)

// readsInput matches a command that begins a line with the shell's read, which fails without a word.
var readsInput = regexp.MustCompile(`(?m)(^|[;&])\s*read\s`)

func describeExit(result *view.CheckResult, exit *exec.ExitError) {
	result.ExitCode = exit.ExitCode()
	result.Detail = fmt.Sprintf("exit code %d", result.ExitCode)
	switch {
	case result.ExitCode < 0:
		result.Detail = "it was ended by a " + exit.Error()
	case result.ExitCode == exitNotFound:
		result.Status = view.CheckNotFound
		result.Detail = "a command was not found" + complaint(result.Output) + "; install it, or mend the check"
	case result.ExitCode == exitNotExecutable:
		result.Status = view.CheckNotFound
		result.Detail = "a command is not executable" + complaint(result.Output)
	case readsInput.MatchString(result.Command), asksForInput.MatchString(result.Tail(5)):
		result.Detail += "; it may have asked for input, and a check gets none and has no terminal"
	}
}

// complaint returns the shell's last line, in brackets.
func complaint(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	last := lines[len(lines)-1]
	if last == "" {
		return ""
	}
	return " (" + gitboard.Excerpt(last) + ")"
}

func noteStrays(result *view.CheckResult, strays shell.Strays) {
	var note string
	switch strays {
	case shell.NoStrays:
		return
	case shell.StraysStopped:
		note = "it left a process running in the background, which was stopped"
	case shell.StraysEscaped:
		note = "it left a process running outside its process group, which could not be stopped"
	}
	if result.Detail != "" {
		result.Detail += "; "
	}
	result.Detail += note
}
