package redact

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Move takes a ref from a history that holds a purged task's text to one that does not.
type Move struct {
	Ref  repo.Ref  `json:"ref"`
	From repo.Hash `json:"from"`
	To   repo.Hash `json:"to"`
	// Renamed is the new name of a branch that was named after the task. Ref is the same if it has that name already.
	Renamed repo.Ref `json:"renamed,omitempty"`
}

// Plan is a rewrite whose commits are written, and whose refs have not moved.
type Plan struct {
	// Local is for this clone's refs.
	Local []Move `json:"local"`
	// Remote is for those of the remote named RemoteName. Commands has the push for each.
	Remote     []Move   `json:"remote"`
	RemoteName string   `json:"remoteName,omitempty"`
	Commands   []string `json:"commands"`
	// Unsigned counts the commits and tags that lose their signature.
	Unsigned int `json:"unsigned"`
	// Left lists the stashes, and the branches of other remotes, that hold the text and are not rewritten.
	Left []repo.Ref `json:"left"`
	// KeptAttachments counts the task's attachments that stay, because another task has the same file.
	KeptAttachments int `json:"keptAttachments"`

	checkouts []checkout
}

const stashRef repo.Ref = "refs/stash"

// Plan writes the new commits. A second call writes only those that have become necessary since the first.
func (r *Redaction) Plan(ctx context.Context) (Plan, error) {
	own, others, err := r.localRefs(ctx)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{RemoteName: r.remote.name(), Commands: []string{}, Left: []repo.Ref{}}
	plan.checkouts, err = listCheckouts(ctx, r.repo)
	if err != nil {
		return Plan{}, err
	}
	tips := slices.Concat(r.remote.tips(), slices.Collect(maps.Values(own)), slices.Collect(maps.Values(others)))
	for _, c := range plan.checkouts {
		if c.head != "" {
			tips = append(tips, c.head)
		}
	}
	copies, err := r.writer.Rewrite(ctx, tips...)
	if err != nil {
		return Plan{}, err
	}
	if tip := r.remote.refs[notes.Ref]; tip != "" {
		copies[tip], err = r.notes.Copy(ctx, tip)
		if err != nil {
			return Plan{}, err
		}
	}

	plan.Local = r.moves(own, copies, r.renamed)
	plan.Remote = r.moves(r.remote.refs, copies, nil)
	for _, move := range plan.Remote {
		plan.Commands = append(plan.Commands, r.remote.push(move))
	}
	for _, move := range r.moves(others, copies, nil) {
		plan.Left = append(plan.Left, move.Ref)
	}
	for _, goes := range r.attachments {
		if !goes {
			plan.KeptAttachments++
		}
	}
	plan.Unsigned = r.writer.Unsigned()
	for i := range plan.checkouts {
		plan.checkouts[i].next = copies[plan.checkouts[i].head]
	}
	return plan, plan.checkCheckouts()
}

// CopyOf returns what a planned rewrite makes of a commit.
func (r *Redaction) CopyOf(commit repo.Hash) repo.Hash { return r.writer.CopyOf(commit) }

// localRefs returns the refs to rewrite, and those that are only to be named if they hold the text.
func (r *Redaction) localRefs(ctx context.Context) (own, others map[repo.Ref]repo.Hash, err error) {
	all, err := r.repo.Refs(ctx)
	if err != nil {
		return nil, nil, err
	}
	own = map[repo.Ref]repo.Hash{}
	others = map[repo.Ref]repo.Hash{}
	for ref, tip := range all {
		switch {
		case isUnder(ref, "refs/remotes/"+r.remote.name()): // the pushes move these
		case isUnder(ref, "refs/notes"), isUnder(ref, "refs/replace"), ref == stashRef:
		case isUnder(ref, "refs/remotes"):
			others[ref] = tip
		default:
			own[ref] = tip
		}
	}
	if all[stashRef] == "" {
		return own, others, nil
	}
	stashes, err := r.repo.Git(ctx, "rev-list", "--walk-reflogs", string(stashRef), "--")
	for i, tip := range strings.Fields(stashes) {
		others[repo.Ref(fmt.Sprintf("stash@{%d}", i))] = repo.Hash(tip)
	}
	return own, others, err
}

func isUnder(ref repo.Ref, folder string) bool { return strings.HasPrefix(string(ref), folder+"/") }

// moves lists the refs that change, by name. That includes those that are renamed already.
func (r *Redaction) moves(
	refs map[repo.Ref]repo.Hash, copies map[repo.Hash]repo.Hash, renamed map[repo.Ref]bool,
) []Move {
	moves := []Move{}
	taken := slices.Collect(maps.Keys(refs))
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		move := Move{Ref: ref, From: refs[ref], To: copies[refs[ref]]}
		if renamed[ref] {
			move.Renamed = ref
		} else if task, named := r.taskNaming(ref); named {
			move.Renamed = freeName(task, taken)
			taken = append(taken, move.Renamed)
		}
		if move.To != move.From || move.Renamed != "" {
			moves = append(moves, move)
		}
	}
	return moves
}

// taskNaming returns the purged task from which a branch has its name. The board's own branch keeps any name.
func (r *Redaction) taskNaming(ref repo.Ref) (task schema.TaskID, found bool) {
	branch, isBranch := ref.Branch()
	if !isBranch || branch == r.branch || ref == r.remote.boardRef() {
		return "", false
	}
	for _, t := range r.traces {
		if t.names(branch) {
			return t.task, true
		}
	}
	return "", false
}

func freeName(task schema.TaskID, taken []repo.Ref) repo.Ref {
	first := repo.BranchRef(schema.PurgedBranch(task))
	ref := first
	for n := 2; slices.Contains(taken, ref); n++ {
		ref = repo.Ref(fmt.Sprintf("%s-%d", first, n))
	}
	return ref
}
