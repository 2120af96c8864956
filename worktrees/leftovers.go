package worktrees

import (
	"context"
	"slices"

	"kangentic/gitboard/message"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/leftovers"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/workdir"
)

// Leftovers says what became of the files that an agent left uncommitted.
type Leftovers = leftovers.Leftovers

// LooksSecret reports whether an uncommitted file would be held back as a secret. committed is nil if the file is new.
func LooksSecret(name string, committed, onDisk []byte) bool {
	return leftovers.LooksSecret(name, committed, onDisk)
}

// CommitLeftovers commits what the agent has left uncommitted in a worktree that was made for its task. It holds back
// what is large or looks like a secret. TakeLeftovers tells what it did.
func (m *Manager) CommitLeftovers(ctx context.Context, task schema.TaskID) error {
	rec, err := record.Read(m.repo, task)
	if err != nil {
		return err
	}
	if !rec.Live() || rec.Borrowed != "" {
		return nil
	}
	worktree := workdir.At(m.repo, rec.FolderPath())
	found, err := leftovers.Stage(ctx, worktree)
	if err != nil {
		return err
	}
	if len(found.Committed) > 0 {
		if err := m.commitStaged(ctx, worktree); err != nil {
			return err
		}
	}
	rec.Leftovers.Committed = slices.Concat(rec.Leftovers.Committed, found.Committed)
	rec.Leftovers.Held = found.Held
	return rec.Save()
}

// commitStaged runs no pre-commit hook, since unfinished work must be kept too. The commit-msg hook is the main
// checkout's, which the task's branch cannot change and whose tools are installed.
func (m *Manager) commitStaged(ctx context.Context, worktree workdir.Dir) error {
	author, err := m.repo.Identity(ctx)
	if err != nil {
		return err
	}
	writer := message.Writer{
		Repo:     m.repo,
		Rules:    m.commitRules(),
		Author:   schema.Person(author),
		Checkout: gitadmin.MainCheckout(m.repo),
	}
	text, err := writer.Text(ctx, message.Message{Summary: "keep what the agent left uncommitted"})
	if err != nil {
		return err
	}
	_, err = worktree.Run(ctx, "commit", "--quiet", "--no-verify", "--message", text)
	return err
}

// TakeLeftovers returns what CommitLeftovers has done for a task since the last call, in whichever process.
func (m *Manager) TakeLeftovers(task schema.TaskID) (Leftovers, error) {
	rec, err := record.Read(m.repo, task)
	if err != nil || !rec.Stored() {
		return Leftovers{}, err
	}
	taken := rec.Leftovers
	rec.Leftovers = Leftovers{}
	return taken, rec.Save()
}
