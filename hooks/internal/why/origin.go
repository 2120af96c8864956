package why

import (
	"fmt"
	"slices"
	"time"

	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Origin is where a line comes from.
type Origin struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Commit last changed the line. It is nil if the line is not committed, or is older than a shallow clone.
	Commit *OriginCommit `json:"commit"`
	// Task is nil if no task is known to have written the line. All that follows is then empty, but for Gaps.
	Task *OriginTask `json:"task"`
	// Reverts says that the line came back when the task's work was reverted.
	Reverts bool `json:"reverts,omitempty"`
	// Landing is nil if the task's work has not landed.
	Landing *OriginLanding `json:"landing"`

	// Sessions and Usage are those of the whole task.
	Sessions  []OriginSession  `json:"sessions"`
	Usage     schema.Usage     `json:"usage"`
	Threads   []OriginThread   `json:"threads"`
	Approvals []OriginApproval `json:"approvals"`
	// Gaps lists what this clone cannot tell.
	Gaps []Gap `json:"gaps"`
}

// OriginCommit is the commit that last changed a line.
type OriginCommit struct {
	ID      schema.CommitID `json:"id"`
	Subject string          `json:"subject"`
	Author  schema.Person   `json:"author"`
	At      time.Time       `json:"at"`
}

// OriginTask is the task that wrote a line. Of one that is not on this board, only the id is known.
type OriginTask struct {
	ID          schema.TaskID      `json:"id"`
	ShortID     string             `json:"shortId"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Column      string             `json:"column"`
	Deleted     bool               `json:"deleted"`
	PullRequest schema.PullRequest `json:"pullRequest,omitempty"`
}

// OriginLanding is how a line reached the base. All but Commit may be unknown.
type OriginLanding struct {
	Commit schema.CommitID `json:"commit"`
	Base   schema.Branch   `json:"base,omitempty"`
	How    schema.LandedBy `json:"how,omitempty"`
}

// OriginSession is one agent's conversation about the task.
type OriginSession struct {
	Session schema.SessionID `json:"session"`
	Agent   schema.AgentName `json:"agent"`
	// Model is known only for a Local session.
	Model string        `json:"model,omitempty"`
	Track schema.Track  `json:"track"`
	By    schema.Person `json:"by,omitempty"`
	Local bool          `json:"local"`
	Usage schema.Usage  `json:"usage"`
}

// OriginThread is a thread of the task's review, at the lines where it was opened.
type OriginThread struct {
	ID schema.EventID `json:"id"`
	schema.Span
	Quote    []string `json:"quote"`
	Resolved bool     `json:"resolved"`
	// InThisFile says that it is about the line's file.
	InThisFile bool                 `json:"inThisFile"`
	Comments   []view.ThreadComment `json:"comments"`
}

// OriginApproval is a person letting the task through a gate.
type OriginApproval struct {
	Column string        `json:"column"`
	By     schema.Person `json:"by"`
	At     time.Time     `json:"at"`
}

// Gap is something that this clone cannot tell about a line.
type Gap string

// Explain says what each means.
const (
	GapShallow    Gap = "shallow"
	GapUnsure     Gap = "unsure"
	GapNotOnBoard Gap = "notOnBoard"
	GapSessions   Gap = "sessions"
	GapElsewhere  Gap = "sessionsElsewhere"
	GapCost       Gap = "cost"
)

// Explain is the gap as a sentence.
func (g Gap) Explain() string {
	switch g {
	case GapShallow:
		return "The line is older than this shallow clone's history; `git fetch --unshallow` brings the rest."
	case GapUnsure:
		return "The task is only the likeliest: it landed just after this commit, " +
			"and this clone cannot tell where its commits begin."
	case GapNotOnBoard:
		return fmt.Sprintf("The commit names a task that is not on this board; %s brings it once it is shared.",
			schema.OpSync.Action())
	case GapSessions:
		return fmt.Sprintf("No session of the task is known here. If a teammate's agent had it, %s brings what they have shared.",
			schema.OpSync.Action())
	case GapElsewhere:
		return "A teammate's session is known as they last shared it. Its model and its transcript stay in their clone."
	case GapCost:
		return "An agent reported no cost, so the whole cost is not known."
	}
	return string(g)
}

func newOrigin(line blamed) Origin {
	origin := Origin{
		Path:      line.path,
		Line:      line.number,
		Text:      line.text,
		Sessions:  []OriginSession{},
		Threads:   []OriginThread{},
		Approvals: []OriginApproval{},
		Gaps:      []Gap{},
	}
	if c := line.commit; c != nil {
		origin.Commit = &OriginCommit{ID: schema.CommitID(c.hash), Subject: c.subject(), Author: c.author, At: c.written}
	}
	return origin
}

// LacksACost reports whether some session's cost is missing from Usage.
func (o Origin) LacksACost() bool { return slices.Contains(o.Gaps, GapCost) }
