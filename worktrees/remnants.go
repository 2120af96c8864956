package worktrees

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/artifacts"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/remnant"
	"kangentic/worktrees/internal/rescue"
)

// Remnant is something that a task has left in this clone.
type Remnant = remnant.Remnant

// Finished describes a task that needs no worktree any more.
type Finished struct {
	Task schema.TaskID
	// Branch is empty if it is to stay in any case.
	Branch, Base schema.Branch
	// Settled is true if the branch has landed, or has no work of its own.
	Settled bool
	// SettledTip is the commit that Settled speaks of. It may be from a teammate's copy of the branch.
	SettledTip repo.Hash
	// Doubtful is true if a settled branch may hold more than the base got. Its commits then need another copy.
	Doubtful bool
}

// Remnants lists a finished task's branch, rescues, artifacts and the folders set aside for it. The caller holds the
// task's lock until it has removed those that it wants gone.
func (m *Manager) Remnants(ctx context.Context, task Finished) ([]Remnant, error) {
	baseTips, err := m.baseTips(task.Base)
	if err != nil {
		return nil, err
	}
	branch, err := m.branchRemnants(ctx, task)
	if err != nil {
		return nil, err
	}
	rescues, err := rescue.Store{Git: m.repo, Task: task.Task}.Remnants(ctx, baseTips)
	if err != nil {
		return nil, err
	}
	copies, err := m.artifactsOf(task.Task).Remnants(m.versionsIn(baseTips, rescues))
	if err != nil {
		return nil, err
	}
	setAside, err := m.setAsideRemnants(task.Task)
	if err != nil {
		return nil, err
	}
	return slices.Concat(branch, rescues, copies, setAside), nil
}

// baseTips are the commits of a base here and on its remote, as far as they exist.
func (m *Manager) baseTips(base schema.Branch) ([]repo.Hash, error) {
	if !base.Valid() {
		return nil, nil
	}
	var tips []repo.Hash
	for _, ref := range []repo.Ref{repo.BranchRef(base), branches.Upstream(m.repo, base).Fetched} {
		tip, err := m.repo.Resolve(ref)
		if err != nil {
			return nil, err
		}
		if tip != "" {
			tips = append(tips, tip)
		}
	}
	return tips, nil
}

// branchRemnants has the task's branch, unless that came with a borrowed checkout or a checkout is on it.
func (m *Manager) branchRemnants(ctx context.Context, task Finished) ([]Remnant, error) {
	rec, err := record.Read(m.repo, task.Task)
	if err != nil {
		return nil, err
	}
	if rec.Borrowed != "" || task.Branch == task.Base {
		return nil, nil
	}
	tip, err := branches.Tip(m.repo, task.Branch)
	if err != nil || tip == "" {
		return nil, err
	}
	checkout, err := m.repo.Git(ctx, "for-each-ref", "--format=%(worktreepath)", string(repo.BranchRef(task.Branch)))
	if err != nil || checkout != "" {
		return nil, err
	}
	bytes, err := branches.StrayBytes(ctx, m.repo, task.Branch, tip)
	if err != nil {
		return nil, err
	}
	doubtful := task.Doubtful || !m.leadsTo(tip, task.SettledTip)
	return []Remnant{{
		Kind:     remnant.Branch,
		Name:     string(task.Branch),
		Commit:   tip,
		Bytes:    bytes,
		OnlyHere: !task.Settled || (doubtful && bytes > 0),
		Remove:   func(ctx context.Context) error { return branches.Delete(ctx, m.repo, task.Branch) },
	}}, nil
}

// leadsTo reports whether a commit is known to be in the history of a later one, which this clone may lack.
func (m *Manager) leadsTo(commit, later repo.Hash) bool {
	if later == "" {
		return false
	}
	d, err := m.repo.Compare(commit, later)
	return err == nil && d.Ahead == 0
}

// versionsIn looks for a file in the main checkout, the base and the task's rescues.
func (m *Manager) versionsIn(baseTips []repo.Hash, rescues []Remnant) artifacts.Versions {
	commits := slices.Clone(baseTips)
	for _, saved := range rescues {
		if commit, err := m.repo.Resolve(repo.Ref(saved.Name)); err == nil {
			commits = append(commits, commit)
		}
	}
	return func(name string) [][]byte {
		var versions [][]byte
		if content, err := os.ReadFile(filepath.Join(paths.Root(m.repo), filepath.FromSlash(name))); err == nil {
			versions = append(versions, content)
		}
		for _, commit := range commits {
			if content, err := m.repo.ReadFile(commit, name, math.MaxInt32); err == nil {
				versions = append(versions, content)
			}
		}
		return versions
	}
}

func (m *Manager) setAsideRemnants(task schema.TaskID) ([]Remnant, error) {
	parent, prefix := filepath.Split(m.repo.Home().KeptWork(task, ""))
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found []Remnant
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		found = append(found, Remnant{
			Kind:     remnant.SetAside,
			Name:     dir,
			Bytes:    private.Size(dir),
			OnlyHere: true,
			Remove:   func(context.Context) error { return paths.RemoveAll(dir) },
		})
	}
	return found, nil
}
