package automation

import (
	"context"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Cause says what raised a notification.
type Cause string

// The causes.
const (
	CauseAutomation Cause = "automation"
	CauseWaiting    Cause = "waiting"
	CauseFailure    Cause = "failure"
	CauseComment    Cause = "comment"
	CauseProcess    Cause = "process"
	CauseAssignment Cause = "assignment"
	CauseStale      Cause = "stale"
	CauseBlocked    Cause = "blocked"
	CauseGate       Cause = "gate"
	CauseRequest    Cause = "request"
)

// Notification is something that a person should know about a task.
type Notification struct {
	At    time.Time     `json:"at"`
	Task  schema.TaskID `json:"task"`
	Cause Cause         `json:"cause"`
	Title string        `json:"title"`
	Body  string        `json:"body"`
}

// Inbox returns a board's stored notifications.
func Inbox(board home.Board) private.Lines[Notification] {
	return private.Lines[Notification](board.Notifications())
}

// ShowOnDesktop does what it can: many machines have no desktop, and the inbox has the notification anyway.
func (n Notification) ShowOnDesktop(ctx context.Context) {
	const maxBytes = 1000
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	clip := func(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "") }
	title := clip(schema.OneLine(n.Title))
	body := clip(schema.Printable(n.Body))
	// notify-send reads its body as markup, with backslash escapes.
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`)
	cmd := exec.CommandContext(ctx, "notify-send", "--app-name=kangentic", "--", title, markup.Replace(body))
	if runtime.GOOS == "darwin" {
		cmd = exec.CommandContext(ctx, "osascript", "-e", "on run argv", "-e",
			"display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, body)
	}
	_ = cmd.Run()
}
