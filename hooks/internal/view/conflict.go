package view

import (
	"cmp"

	"kangentic/gitboard"
	"kangentic/schema"
)

// MayConflict reports whether a conflict of a card's work could be for this clone's person to resolve. It asks the
// board only, so that `status` need not ask git about every task that was ever finished.
func MayConflict(card *gitboard.Card, column *gitboard.Column, clone schema.CloneID) bool {
	if card.Deleted || card.Canceled || card.Branch == "" || column.Unstarted() {
		return false
	}
	if column.Role != schema.RoleDone {
		return true
	}
	seen := &card.Work.Seen
	leftWork := seen.Exists() && !seen.IsEmpty() && card.Work.Landing.Commit == ""
	return leftWork && card.StartedIn == clone
}

// AddConflict is the part of AttentionOf that needs the task's Work, which git gives for many tasks at once, and later.
// A teammate's conflict is theirs, and one that an agent or a pipeline is busy with may yet go.
func AddConflict(task *Task, card *gitboard.Card, column *gitboard.Column, clone schema.CloneID) {
	base := cmp.Or(string(task.Base), "its base")
	var detail string
	switch task.Work.State {
	case schema.WorkConflicted:
		detail = "its work conflicts with " + base
	case schema.WorkMerging:
		detail = "a merge or rebase in its worktree has stopped half-way"
	default:
		return
	}
	isHere := task.Worktree != "" || column.Role == schema.RoleDone
	isBusy := task.Stage != "" || task.hasLiveSession() && task.Session.State != schema.SessionIdle
	if !isHere || isBusy || !MayConflict(card, column, clone) {
		return
	}
	// Git does not say when a conflict began.
	conflict := attention(AttentionConflict, card.Since, detail)
	if task.Attention == nil || CompareAttention(conflict, task.Attention) < 0 {
		task.Attention = conflict
	}
}
