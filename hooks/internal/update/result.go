package update

import (
	"fmt"

	"kangentic/gitboard"
	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// BranchUpdate is what became of one task's branch.
type BranchUpdate struct {
	Task    schema.TaskID `json:"task"`
	ShortID string        `json:"shortId"`
	Title   string        `json:"title"`
	Outcome Outcome       `json:"outcome"`
	// Reason says why the branch was not updated, and what would take it further.
	Reason string `json:"reason,omitempty"`

	Branch schema.Branch   `json:"branch,omitempty"`
	Base   schema.Branch   `json:"base,omitempty"`
	Tip    schema.CommitID `json:"tip,omitempty"`
	// Method says how the branch has taken the base in, and Commits counts the base's commits that it gained.
	Method  worktrees.UpdateMethod `json:"method,omitempty"`
	Commits int                    `json:"commits"`
	// NeedsForcePush is true after a rebase of commits that had been pushed.
	NeedsForcePush bool `json:"needsForcePush,omitempty"`

	// Obstacle is set if the outcome is Stopped. Files are those that it is in, or those whose conflict was resolved.
	Obstacle worktrees.UpdateObstacle `json:"obstacle,omitempty"`
	Files    []string                 `json:"files"`

	// Turn says how the agent's last turn ended, if it was handed the conflict.
	Turn author.Ending `json:"turn,omitempty"`
	// MovedTo is the column to which the card went back for that, if it moved.
	MovedTo string `json:"movedTo,omitempty"`
}

// Outcome says how the update of one task went.
type Outcome string

const (
	// Updated is a branch that has taken its base in.
	Updated Outcome = "updated"
	// Current is a branch that lacked nothing.
	Current Outcome = "current"
	// Skipped is a task with no branch, or whose work has landed.
	Skipped Outcome = "skipped"
	// Busy is a task whose agent is in the middle of a turn.
	Busy Outcome = "busy"
	// Stopped is an update that met an obstacle.
	Stopped Outcome = "stopped"
	// Failed is an update that ended in an error.
	Failed Outcome = "failed"
)

// HasBase reports whether the branch now holds its base.
func (u BranchUpdate) HasBase() bool { return u.Outcome == Updated || u.Outcome == Current }

// CanBeFixed reports whether the obstacle is one that the task's agent could be handed.
func (u BranchUpdate) CanBeFixed() bool {
	return u.Outcome == Stopped && u.Obstacle != worktrees.ObstaclePushed
}

// Sentence says what happened, to follow the task's name.
func (u BranchUpdate) Sentence() string {
	switch {
	case u.Outcome == Current:
		return "already has all of " + string(u.Base)
	case u.Outcome != Updated:
		return u.Reason
	}
	commits := gitboard.Count(u.Commits, "commit")
	text := fmt.Sprintf("merged %s of %s", commits, u.Base)
	switch {
	case u.Commits == 0:
		text = "has all of " + string(u.Base) + " now"
	case u.Method == worktrees.ByRebase:
		text = fmt.Sprintf("rebased onto %s of %s", commits, u.Base)
	case u.Method == worktrees.ByFastForward:
		text = fmt.Sprintf("moved up by %s of %s", commits, u.Base)
	}
	if len(u.Files) > 0 {
		text += "; the conflict in " + view.SomeFiles(u.Files) + " is resolved"
	}
	if u.NeedsForcePush {
		text += "; its pushed copy is out of date until `git push --force-with-lease`"
	}
	return text
}

// Brief is the Reason in a few words.
func (u BranchUpdate) Brief() string {
	files := view.SomeFiles(u.Files)
	switch {
	case u.Outcome == Busy:
		return "its agent is in the middle of a turn"
	case u.Obstacle == worktrees.ObstaclePushed:
		return "its commits have been pushed"
	case u.Outcome != Stopped || files == "":
		return u.Reason
	case u.Obstacle == worktrees.ObstacleUncommitted:
		return "it has uncommitted work in " + files
	}
	return fmt.Sprintf("it conflicts with %s in %s", u.Base, files)
}

// take fills in what git has done, or what kept it from that.
func (u *BranchUpdate) take(done worktrees.Updated) {
	u.Branch = done.Branch
	u.Base = done.Base
	u.Tip = schema.CommitID(done.Tip)
	u.Method = done.Method
	u.Commits = done.Commits
	u.NeedsForcePush = done.Rewrote
	u.Obstacle = done.Obstacle
	u.Files = view.OrEmpty(done.Resolved)
	u.Reason = ""
	switch {
	case done.Obstacle != "":
		u.Outcome = Stopped
		u.Files = view.OrEmpty(done.Files)
		u.Reason = obstacleOf(done) + "; " + wayOut(schema.TaskID(u.ShortID), done)
	case done.Method == "":
		u.Outcome = Current
	default:
		u.Outcome = Updated
	}
}

func obstacleOf(done worktrees.Updated) string {
	files := listOf(done.Files)
	switch done.Obstacle {
	case worktrees.ObstacleUncommitted:
		return fmt.Sprintf("uncommitted work in %s is in the way, so nothing was changed", files)
	case worktrees.ObstaclePushed:
		return fmt.Sprintf("a rebase would replace commits of %s that have been pushed, so nothing was changed", done.Branch)
	case worktrees.ObstacleMarkers:
		return "conflict markers have been committed in " + files
	case worktrees.ObstacleHalfWay:
		text := fmt.Sprintf("a %s in %s has stopped half-way", done.Operation, done.Checkout)
		if len(done.Files) > 0 {
			text += ", with conflicts in " + files
		}
		return text
	}
	if len(done.Files) == 0 {
		files = "a renamed folder"
	}
	return fmt.Sprintf("conflicts with %s in %s, so nothing was changed", done.Base, files)
}

func wayOut(task schema.TaskID, done worktrees.Updated) string {
	again := schema.OpUpdate.On(task)
	fix := again.With("fix", "")
	switch done.Obstacle {
	case worktrees.ObstacleUncommitted:
		return "commit or remove it first"
	case worktrees.ObstaclePushed:
		return "leave out --rebase, or add --yes if nobody else builds on them"
	case worktrees.ObstacleMarkers:
		return fmt.Sprintf("take them out and commit, or have its agent do so with %s", fix)
	case worktrees.ObstacleHalfWay:
		return fmt.Sprintf("%s has its agent finish it, and `git %s --abort` there takes it back", fix, done.Operation)
	}
	return fmt.Sprintf("%s hands the conflict to its agent", fix)
}

// listOf names more files than a card has room for.
func listOf(files []string) string { return view.FirstFiles(files, 20) }
