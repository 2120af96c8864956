package redact

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

// Store knows the purged tasks, and their change files.
type Store interface {
	FilesOf(ctx context.Context, task schema.TaskID) ([]schema.ChangePath, error)
	Purges() []store.Purge
}

// Watch finds the branches that a purge has not reached. It reads no history, and so is quick enough for every sync.
type Watch struct {
	Repo  *repo.Repo
	Store Store
}

// Holders returns those of the refs whose tip has a purged task's text, or that are named after the task.
func (w Watch) Holders(ctx context.Context, task schema.TaskID, refs map[repo.Ref]repo.Hash) ([]repo.Ref, error) {
	paths, err := w.Store.FilesOf(ctx, task)
	if err != nil {
		return nil, err
	}
	var holders []repo.Ref
	judged := map[repo.Hash]bool{} // most branches have the same changes folder as some other
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		folder, err := w.Repo.Lookup(refs[ref], w.Repo.Home().Board().ChangesDir())
		if err != nil {
			return nil, err
		}
		if _, known := judged[folder.Hash]; !known {
			judged[folder.Hash], err = w.holdsText(refs[ref], task, paths)
			if err != nil {
				return nil, err
			}
		}
		if judged[folder.Hash] || schema.Branch(ref.Short()).NamedAfter(task) {
			holders = append(holders, ref)
		}
	}
	return holders, nil
}

func (w Watch) holdsText(tip repo.Hash, task schema.TaskID, paths []schema.ChangePath) (bool, error) {
	for _, path := range paths {
		content, err := w.Repo.ReadFile(tip, string(path), schema.MaxChangeFileBytes)
		if err != nil {
			return false, err
		}
		if !bytes.Equal(schema.Redact(content, []schema.TaskID{task}), content) {
			return true, nil
		}
	}
	return false, nil
}

// CheckPush refuses to push a branch that would bring a purged task's text back.
func (w Watch) CheckPush(ctx context.Context, branch schema.Branch, tip repo.Hash) error {
	for _, purge := range w.Store.Purges() {
		holders, err := w.Holders(ctx, purge.Task, map[repo.Ref]repo.Hash{repo.BranchRef(branch): tip})
		if err != nil {
			return err
		}
		if len(holders) > 0 {
			return schema.Conflict.Errorf("", "branch %s holds the text of the purged task %s, so it was not pushed; "+
				"%s puts its commits on the new history", branch, purge.Task, schema.OpPurge.On(purge.Task))
		}
	}
	return nil
}
