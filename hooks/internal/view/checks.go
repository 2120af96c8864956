package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

// Checks is how a task's code stands with the team's checks, in this clone.
type Checks struct {
	State ChecksState `json:"state"`
	// Detail is one line for people. It may hold a check's words.
	Detail string `json:"detail"`
	// Results are those of the last run, which ended At. They may be stale.
	Results CheckResults `json:"results"`
	At      time.Time    `json:"at,omitzero"`
	// MergedWith is the base, if that run was of the work as merged with it.
	MergedWith schema.Branch `json:"mergedWith,omitempty"`

	// Quiet is true if there is no result, and nobody would miss one.
	Quiet bool `json:"-"`
}

// ChecksState says what is known. Later versions may add states.
type ChecksState string

// Only ChecksPassed and ChecksFailed say anything about the code as it is now.
const (
	// ChecksNone is a board that has no checks.
	ChecksNone ChecksState = "none"
	// ChecksUnapproved is a board whose checks may not run until a person approves or mends them.
	ChecksUnapproved ChecksState = "unapproved"
	ChecksUnchecked  ChecksState = "unchecked"
	ChecksRunning    ChecksState = "running"
	ChecksPassed     ChecksState = "passed"
	ChecksFailed     ChecksState = "failed"
	// ChecksStale is a result for other code, or of other checks.
	ChecksStale ChecksState = "stale"
)

// Is reports whether the checks are in that state. c may be nil.
func (c *Checks) Is(state ChecksState) bool { return c != nil && c.State == state }

// Badge is the state in a few words, for a card. It is empty if there is nothing worth saying. c may be nil.
func (c *Checks) Badge() string {
	switch {
	case c == nil, c.Quiet:
		return ""
	case c.State == ChecksNone:
		return "no checks"
	case c.State == ChecksUnchecked:
		return "unchecked"
	case c.State == ChecksRunning:
		return "checking"
	case c.State == ChecksFailed && c.MergedWith != "":
		return "fails as merged"
	}
	return "checks " + string(c.State)
}

// Tone says how the badge should strike the reader.
func (c *Checks) Tone() Tone {
	switch {
	case c.Is(ChecksPassed):
		return ToneFine
	case c.Is(ChecksFailed):
		return ToneFailed
	case c.Is(ChecksRunning):
		return TonePending
	case c.Is(ChecksUnapproved):
		return ToneNeedsYou
	}
	return ToneQuiet
}

// CheckResult is how one check ended.
type CheckResult struct {
	Name    string      `json:"name"`
	Command string      `json:"command"`
	Status  CheckStatus `json:"status"`
	// ExitCode is -1 if the command did not exit by itself.
	ExitCode   int   `json:"exitCode"`
	DurationMS int64 `json:"durationMs"`
	// Detail names the cause of a failure, or what was odd about a pass.
	Detail string `json:"detail,omitempty"`
	// OutputFile holds the output of a result that is recorded.
	OutputFile string `json:"outputFile,omitempty"`
	// Output is safe to print. A card leaves it out.
	Output string `json:"output,omitempty"`
}

// CheckStatus says how a check ended.
type CheckStatus string

// Each but the first fails the run.
const (
	CheckPassed   CheckStatus = "passed"
	CheckFailed   CheckStatus = "failed"
	CheckTimedOut CheckStatus = "timedOut"
	CheckNotFound CheckStatus = "notFound"
	CheckCanceled CheckStatus = "cancelled"
)

// Passed reports whether the command exited with 0.
func (r CheckResult) Passed() bool { return r.Status == CheckPassed }

// Duration is how long the check took, rounded for people.
func (r CheckResult) Duration() time.Duration {
	took := time.Duration(r.DurationMS) * time.Millisecond
	if took < time.Second {
		return took
	}
	return took.Round(100 * time.Millisecond)
}

// Line is the result in one line, such as `tests failed: exit code 1`.
func (r CheckResult) Line() string {
	words := map[CheckStatus]string{
		CheckPassed: "passed", CheckFailed: "failed", CheckTimedOut: "timed out",
		CheckNotFound: "could not be run", CheckCanceled: "was cancelled",
	}
	line := schema.OneLine(r.Name) + " " + words[r.Status]
	if r.Detail != "" {
		line += ": " + r.Detail
	}
	return line
}

// Tail returns the end of the output: at most so many lines, and not too many bytes if they are long.
func (r CheckResult) Tail(lines int) string {
	const bytesPerLine = 160
	all := strings.Split(strings.TrimRight(r.Output, "\n"), "\n")
	tail := strings.Join(all[max(len(all)-lines, 0):], "\n")
	tail = strings.ToValidUTF8(tail[max(len(tail)-lines*bytesPerLine, 0):], "")
	if len(tail) < len(strings.TrimRight(r.Output, "\n")) {
		return "[…]\n" + tail
	}
	return tail
}

// CheckResults are the results of one run, in the order of the checks.
type CheckResults []CheckResult

// Failures returns the results that did not pass.
func (results CheckResults) Failures() CheckResults {
	return slices.DeleteFunc(slices.Clone(results), CheckResult.Passed)
}

// Passed reports whether no check failed. That is also true if there were none.
func (results CheckResults) Passed() bool { return len(results.Failures()) == 0 }

// CouldNotRun reports whether the command of any check was missing, or not executable.
func (results CheckResults) CouldNotRun() bool {
	return slices.ContainsFunc(results, func(r CheckResult) bool { return r.Status == CheckNotFound })
}

// Summary names each failure and its cause, or else the checks that passed, in one line.
func (results CheckResults) Summary() string {
	var parts []string
	for _, failure := range results.Failures() {
		parts = append(parts, failure.Line())
	}
	if len(parts) > 0 {
		return strings.Join(parts, "; ")
	}
	for _, result := range results {
		parts = append(parts, schema.OneLine(result.Name))
	}
	return strings.Join(parts, ", ") + " passed"
}

// Report gives each failure with its command and the end of its output, as an agent needs them.
func (results CheckResults) Report() string {
	const lines = 80
	var parts []string
	for _, failure := range results.Failures() {
		part := fmt.Sprintf("The check %s\n$ %s\n%s", failure.Line(), failure.Command, failure.Tail(lines))
		parts = append(parts, strings.TrimSpace(part))
	}
	return strings.Join(parts, "\n\n")
}

// Shareable names each failure and its command, without anything that the check printed.
func (results CheckResults) Shareable() string {
	var lines []string
	for _, failure := range results.Failures() {
		failure.Detail = ""
		lines = append(lines, fmt.Sprintf("The check %s. Its command is: %s", failure.Line(), failure.Command))
	}
	return strings.Join(lines, "\n")
}

// CheckProgress tells a front end that a check begins, or has ended.
type CheckProgress struct {
	Name string
	// Number counts from 1 to Total.
	Number, Total int
	// Result is nil as the check begins.
	Result *CheckResult
}
