package survey

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// judgeMerged settles the subjects whose tip the base holds. Such a branch was merged, or never had a commit
// of its own. The commits alone do not say which, so it counts as empty unless something shows that it had work.
func (e *examiner) judgeMerged(ctx context.Context, subjects []*subject) error {
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return e.holderOf(sub) == "" })
	reflogs, err := e.reflogsOf(ctx, subjects)
	if err != nil {
		return err
	}
	merges := e.history.mergeSubjects()
	for _, sub := range subjects {
		seen := sub.record.Seen
		wasSeenWithWork := seen.Tip != "" && !seen.IsEmpty() && repo.Hash(seen.Tip) == sub.Tip
		wasMergedByName := sub.Branch != "" && strings.Contains(merges[sub.Tip], string(sub.Branch))
		wasRecorded := sub.recordCounts || repo.Hash(sub.record.Landing.Tip) == sub.Tip
		switch {
		case sub.isDenied():
			sub.State = schema.WorkOpen
		case sub.recordCounts && !wasSeenWithWork && !wasMergedByName && hasOnlyFollowed(reflogs[sub.Branch], sub):
			sub.landAsRecorded()
			continue
		case wasSeenWithWork, wasMergedByName, wasRecorded, endsWithOwnWork(reflogs[sub.Branch], sub.Tip):
			sub.land(e.holderOf(sub), schema.ByMerge)
			continue
		default:
			sub.State = schema.WorkNone
		}
		if err := e.countBehind(sub); err != nil {
			return err
		}
	}
	return nil
}

// holderOf returns a subject's tip if that is a commit of the base. If it is a commit of the task that the subject was
// stacked on, it returns the commit with which that task has landed. Otherwise it is empty.
func (e *examiner) holderOf(sub *subject) repo.Hash {
	if e.graph.inBase(sub.Tip) {
		return sub.Tip
	}
	inherited := sub.record.Inherited
	if e.graph.inBase(repo.Hash(inherited.Commit)) && e.graph.leadsTo(sub.Tip, repo.Hash(inherited.Tip)) {
		return repo.Hash(inherited.Commit)
	}
	return ""
}

func (e *examiner) reflogsOf(ctx context.Context, subjects []*subject) (map[schema.Branch][]repo.BranchMove, error) {
	var names []schema.Branch
	for _, sub := range subjects {
		if sub.Local {
			names = append(names, sub.Branch)
		}
	}
	reflogs := map[schema.Branch][]repo.BranchMove{}
	if len(names) == 0 {
		return reflogs, nil
	}
	moves, err := repo.BranchMoves(ctx, e.git, names...)
	for _, move := range moves {
		reflogs[move.Branch] = append(reflogs[move.Branch], move)
	}
	return reflogs, err
}

// hasOnlyFollowed reports whether a branch has merely taken up the base since its recorded landing, as one does that
// was made again for a task that had landed. The commit at which it stands is then not the task's.
func hasOnlyFollowed(reflog []repo.BranchMove, sub *subject) bool {
	if len(reflog) == 0 {
		return false
	}
	landed := repo.Hash(sub.record.Landing.Tip)
	at := slices.IndexFunc(reflog, func(move repo.BranchMove) bool { return move.To == landed })
	return !endsWithOwnWork(reflog[at+1:], sub.Tip)
}

// endsWithOwnWork reports whether a branch that stands at tip holds a commit that was made on it.
func endsWithOwnWork(reflog []repo.BranchMove, tip repo.Hash) bool {
	// holdsOwn is known of each commit at which the branch has stood.
	holdsOwn := map[repo.Hash]bool{}
	own := false
	for _, move := range reflog {
		action, _, _ := strings.Cut(move.Reason, ":")
		verb, _, _ := strings.Cut(action, " ")
		switch verb {
		case "commit", "cherry-pick", "revert", "am":
			own = true
		case "reset", "branch":
			own = holdsOwn[move.To]
		}
		holdsOwn[move.To] = own
	}
	return holdsOwn[tip]
}
