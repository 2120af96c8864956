package hooks

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Commit says what `commit` does besides its defaults.
type Commit struct {
	// All includes the changes that wait on another branch.
	All      bool
	Message  string
	NoVerify bool
}

// Commit commits the unshared changes, and this tool's edits to the layout, on the current branch.
func (p *Project) Commit(ctx context.Context, commit Commit) (store.Committed, error) {
	person, err := p.identity()
	if err != nil {
		return store.Committed{}, err
	}
	edits, err := p.layout.OwnEdits(p.repo.Checkout)
	if err != nil {
		return store.Committed{}, err
	}
	defer p.report(ctx)
	committed, err := p.store.Commit(ctx, store.CommitOptions{
		Author: person, All: commit.All, Message: commit.Message, NoVerify: commit.NoVerify, Edits: edits,
	})
	if err != nil {
		return committed, err
	}
	p.mentionLeftOut(committed.LeftOut)
	if committed.Events > 0 && committed.Branch != p.layout.Branch {
		p.notifyf("The board lives on %s, so teammates get these changes when %s is merged.", p.layout.Branch, committed.Branch)
	}
	if uncommitted, err := p.layout.Uncommitted(); uncommitted && err == nil && p.owner == "" {
		p.notifyf("%s has changes that kangentic did not make; commit those with git.", schema.LayoutFile)
	}
	return committed, nil
}

func (p *Project) mentionLeftOut(events int) {
	if events > 0 {
		p.notifyf("Left out %s waiting on another branch; `kangentic status` lists them and --all includes them.", gitboard.Count(events, "change"))
	}
}

// Sync says what `sync` does besides its defaults.
type Sync struct {
	// All includes the changes that wait on another branch.
	All bool
	// Branch takes the changes in place of the board branch.
	Branch   schema.Branch
	NoVerify bool
}

// Synced says what Sync did.
type Synced struct {
	store.Synced
	LayoutUnshared bool `json:"layoutUnshared"`
}

// Sync exchanges changes and session pointers with the remote, from any branch.
func (p *Project) Sync(ctx context.Context, sync Sync) (synced Synced, err error) {
	person, err := p.identity()
	if err != nil {
		return synced, err
	}
	defer p.report(ctx)
	synced.Synced, err = p.store.Sync(ctx, store.SyncOptions{Author: person, All: sync.All, Onto: sync.Branch, NoVerify: sync.NoVerify})
	if err != nil {
		return synced, err
	}
	p.mentionLeftOut(synced.LeftOut)
	if synced.NotesProblem != "" {
		p.notify("warning: session pointers were not shared: " + synced.NotesProblem)
	}
	if synced.PullDue {
		p.notifyf("Branch %s is behind its upstream: a `git pull` is due there.", p.layout.Branch)
	}
	if synced.SentLayout {
		p.notifyf("Your committed changes to %s went along.", schema.LayoutFile)
	}
	if sync.Branch != "" && sync.Branch != p.layout.Branch && synced.Sent > 0 {
		p.notifyf("Teammates get these changes when %s is merged into %s.", sync.Branch, p.layout.Branch)
		if local, _ := p.repo.Resolve(repo.BranchRef(sync.Branch)); local != "" { // this only chooses a notice
			p.notifyf("Your own branch %s lacks that commit, so pull there before you push it.", sync.Branch)
		}
	}
	synced.LayoutUnshared, err = p.layout.Unshared()
	if synced.LayoutUnshared {
		p.notifyf("Your changes to %s are unshared: they reach teammates once they are committed and pushed to %s.", schema.LayoutFile, p.layout.Branch)
	}
	return synced, err
}

// Discarded says what Discard dropped, or would have.
type Discarded struct {
	Events []LogEntry `json:"discarded"`
	// Backup is a file from which they can still be read.
	Backup string `json:"backup,omitempty"`
}

// Discard drops the unshared changes, or only those that wait on a branch, if confirm returns nil for them.
func (p *Project) Discard(ctx context.Context, branch schema.Branch, confirm func([]LogEntry) error) (Discarded, error) {
	discarded := Discarded{Events: []LogEntry{}}
	if err := p.caller.needsPerson("discard"); err != nil {
		return discarded, err
	}
	events, err := p.store.Discardable(ctx, branch)
	if err != nil {
		return discarded, err
	}
	err = p.view(ctx, func(b *gitboard.Board) error {
		discarded.Events = entriesOf(b, events)
		return nil
	})
	if err == nil && branch != "" && len(events) == 0 {
		err = fmt.Errorf("no change waits on a branch %q; `kangentic status` lists those that do", branch)
	}
	if err != nil || len(events) == 0 && len(p.store.Problems()) == 0 {
		return discarded, err
	}
	if err := confirm(discarded.Events); err != nil {
		return discarded, err
	}
	if discarded.Backup, err = p.store.Discard(ctx, branch, events); err != nil {
		return discarded, err
	}
	return discarded, p.abandonGone(ctx, events)
}
