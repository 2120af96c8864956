package automation

import (
	"context"
	"crypto/sha256"
	"fmt"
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
	CauseHeld        Cause = "held" // a column that checks or lands has left the card to a person
	CauseGate        Cause = "gate"
	CauseJam         Cause = "jam"
	CauseRequest     Cause = "request"
	CauseReadOnly    Cause = "readOnly"
	CauseStartedOver Cause = "startedOver"
	CauseInterrupted Cause = "interrupted"
)

// Notification is something that a person should know about a task.
type Notification struct {
	// ID is not stored: WithID works it out, so that the notifications of any build have one.
	ID    NotificationID `json:"id,omitempty"`
	At    time.Time      `json:"at"`
	Task  schema.TaskID  `json:"task"`
	Cause Cause          `json:"cause"`
	Title string         `json:"title"`
	Body  string         `json:"body"`
	// Since is set if it is about how a card or a session stands, and is the Since that this then had.
	Since time.Time `json:"since,omitzero"`
	// Column is set if it ends when its card leaves that column.
	Column string `json:"column,omitempty"`
}

// NotificationID names a notification in one clone.
type NotificationID string

// WithID returns the notification with its ID.
func (n Notification) WithID() Notification {
	const idBytes = 3
	sum := sha256.Sum256(fmt.Appendln(nil, n.At.UnixNano(), n.Task, n.Cause, n.Body))
	n.ID = NotificationID(fmt.Sprintf("n-%x", sum[:idBytes]))
	return n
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
