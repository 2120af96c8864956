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

// These values are stored in the inbox, and shown in JSON.
const (
	CauseAutomation  Cause = "automation"
	CauseWaiting     Cause = "waiting"
	CauseFailure     Cause = "failure"
	CauseComment     Cause = "comment"
	CauseProcess     Cause = "process"
	CauseAssignment  Cause = "assignment"
	CauseStale       Cause = "stale"
	CauseBlocked     Cause = "blocked"
	CauseGate        Cause = "gate"
	CauseRequest     Cause = "request"
	CauseReadOnly    Cause = "readOnly"
	CauseStartedOver Cause = "startedOver"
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

const (
	desktopTimeLimit = 3 * time.Second
	maxDesktopBytes  = 1000
)

// ShowOnDesktop does what it can: many machines have no desktop, and the inbox has the notification anyway.
func (n Notification) ShowOnDesktop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, desktopTimeLimit)
	defer cancel()
	title := cutTo(schema.OneLine(n.Title), maxDesktopBytes)
	body := cutTo(schema.Printable(n.Body), maxDesktopBytes)
	_ = desktopCommand(ctx, title, body).Run()
}

func desktopCommand(ctx context.Context, title, body string) *exec.Cmd {
	if runtime.GOOS == "darwin" {
		return exec.CommandContext(ctx, "osascript",
			"-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)",
			"-e", "end run",
			"--", title, body)
	}
	// notify-send reads its body as markup, with backslash escapes.
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`)
	return exec.CommandContext(ctx, "notify-send", "--app-name=kangentic", "--", title, markup.Replace(body))
}

// cutTo returns at most maxBytes of a text, as valid UTF-8.
func cutTo(text string, maxBytes int) string {
	if len(text) > maxBytes {
		text = text[:maxBytes]
	}
	return strings.ToValidUTF8(text, "")
}
