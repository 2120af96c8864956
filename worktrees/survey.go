package worktrees

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/survey"
	"kangentic/worktrees/internal/workdir"
)

// Question asks whether a base holds a task's work.
type Question = survey.Question

// Finding is the answer to a Question.
type Finding = survey.Finding

// Survey answers each question, without the network. Ask about many tasks at once: git runs a few times for each base,
// however many there are, and not at all while their commits stay the same.
func (m *Manager) Survey(ctx context.Context, questions []Question) ([]Finding, error) {
	return survey.Run(ctx, m.repo, questions)
}

// Contender is work that may conflict with other work for the same base.
type Contender = survey.Contender

// Clash is a conflict with another contender.
type Clash = survey.Clash

// Clashes returns the conflicts of each contender with the others. Name all the open work of the base: git then runs
// only for that which has new commits.
func (m *Manager) Clashes(ctx context.Context, base schema.Branch, contenders []Contender) ([][]Clash, error) {
	return survey.Clashes(ctx, m.repo, base, contenders)
}

// HalfWayFiles are those whose coming and going shows that a merge or a rebase in a worktree has stopped, or gone on.
func HalfWayFiles(worktree string) []string {
	admin := gitadmin.Of(worktree)
	if admin == "" {
		return nil
	}
	var files []string
	for _, name := range gitadmin.HalfWayNames() {
		files = append(files, admin.File(name))
	}
	return files
}

// Uncommitted counts the uncommitted files in a task's checkout. It runs git, unless the task has none.
func (m *Manager) Uncommitted(ctx context.Context, task schema.TaskID) (int, error) {
	worktree, found, err := m.Lookup(task)
	if err != nil || !found {
		return 0, err
	}
	changed, err := workdir.At(m.repo, worktree.Path).Changed(ctx, "all")
	return len(changed), err
}

// UncommittedIn is Manager.Uncommitted for a caller that knows the checkout, and has no project open.
func UncommittedIn(ctx context.Context, checkout string) (int, error) {
	git, err := repo.Open(checkout)
	if err != nil {
		return 0, err
	}
	defer git.Close()
	changed, err := workdir.At(git, checkout).Changed(ctx, "all")
	return len(changed), err
}

// IndexFile is git's index of a linked worktree. It is empty for any other folder.
func IndexFile(worktree string) string {
	admin := gitadmin.Of(worktree)
	if admin == "" {
		return ""
	}
	return admin.File("index")
}

// Offshoot returns the branch that a task's own worktree has gone on to, as after `git switch -c`. That is one which
// was made from the task's branch, and has all its commits and more. It is empty if there is none.
func (m *Manager) Offshoot(ctx context.Context, task schema.TaskID, branch schema.Branch) (schema.Branch, error) {
	rec, err := record.Read(m.repo, task)
	if err != nil || !rec.Live() || rec.Borrowed != "" || rec.Branch != branch {
		return "", err
	}
	current, err := workdir.CurrentBranch(rec.FolderPath())
	if err != nil || current == "" || current == branch || current == rec.Base {
		return "", err
	}
	continues, err := branches.Continues(ctx, m.repo, current, branch)
	if err != nil || !continues {
		return "", err
	}
	return current, nil
}

// LastCodeChange returns the newest commit of a base that does more than change the board.
func (m *Manager) LastCodeChange(base schema.Branch) (repo.Hash, error) {
	tip, err := branches.BaseTip(m.repo, base)
	if err != nil {
		return "", err
	}
	if tip == "" {
		return "", fmt.Errorf("the task's base %q is not in this clone; fetch it, or name another with --base", base)
	}
	return branches.LastCodeChange(m.repo, tip), nil
}

// CheckBase refuses a name that is no branch, here or on the remote. It fetches only a branch that this clone lacks.
func (m *Manager) CheckBase(ctx context.Context, base schema.Branch) error {
	if !base.Valid() {
		return schema.Invalid.Errorf("base", "%q is not a branch name", base)
	}
	tips, err := branches.TipsOf(m.repo, base)
	if err != nil || tips.Any() != "" {
		return err
	}
	for _, remote := range m.repo.Remotes() {
		if name, found := strings.CutPrefix(string(base), string(remote)+"/"); found {
			return schema.Invalid.Errorf("base", "a base is named without its remote; use %q", name)
		}
	}
	fetcher := branches.Fetcher{Git: m.repo, Notify: m.notify}
	fetched, err := fetcher.Fetch(ctx, branches.Upstream(m.repo, base))
	if err != nil || fetched != "" {
		return err
	}
	return schema.Invalid.Errorf("base", "there is no branch %q here or on the remote; "+
		"create or push it first, or see the branches with `git branch --all`", base)
}
