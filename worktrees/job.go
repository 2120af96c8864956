package worktrees

import (
	"cmp"
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/artifacts"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/folder"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/merge"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/relink"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
)

// job is one call that changes a task's worktree. It only wires up the parts that do the work, all of which share
// its record and its fetcher.
type job struct {
	// caller is opened where the command runs, which may be a task's worktree.
	caller *repo.Repo
	// git is opened outside every task's worktree, so that it outlives their removal.
	git       *repo.Repo
	options   Options
	record    *record.Record
	fetcher   *branches.Fetcher
	artifacts artifacts.Store
	notify    report.Notifier
}

// begin reads the task's record and clears away what a killed process left, once that one's git has ended.
// The caller closes the job's git.
func (m *Manager) begin(ctx context.Context, task schema.TaskID) (context.Context, *job, error) {
	rec, err := record.Read(m.repo, task)
	if err != nil {
		return nil, nil, err
	}
	ctx, err = repo.Tether(ctx, m.repo.Home().WorktreeGitLock(task), repo.OrphanPatience)
	if err != nil {
		return nil, nil, err
	}
	git, err := repo.Open(cmp.Or(m.repo.MainCheckout, m.repo.CommonDir))
	if err != nil {
		return nil, nil, err
	}
	j := &job{
		caller:    m.repo,
		git:       git,
		options:   m.options,
		record:    rec,
		fetcher:   &branches.Fetcher{Git: git, Notify: m.notify},
		artifacts: m.artifactsOf(task),
		notify:    m.notify,
	}
	if err := j.tidy(ctx); err != nil {
		git.Close()
		return nil, nil, err
	}
	return ctx, j, nil
}

// tidy mends the links first, so that a copy of the repository never clears away a folder of the original.
func (j *job) tidy(ctx context.Context) error {
	if err := relink.Task(ctx, j.caller, j.record, j.notify); err != nil {
		return err
	}
	if j.record.Making == nil {
		return nil
	}
	return j.remover().removeUnfinished(ctx)
}

func (j *job) planner() plan.Planner {
	return plan.Planner{Git: j.git, Record: j.record, Fetcher: j.fetcher, Notify: j.notify}
}

func (j *job) rescues() rescue.Store {
	return rescue.Store{Git: j.git, Task: j.record.Task, Notify: j.notify}
}

func (j *job) folders() folder.Folders {
	return folder.Folders{Git: j.git, Root: paths.Root(j.caller), MainCheckout: j.caller.MainCheckout, Notify: j.notify}
}

func (j *job) merger() merge.Merger {
	return merge.Merger{
		Git:          j.git,
		MainCheckout: gitadmin.MainCheckout(j.caller),
		Record:       j.record,
		Rescues:      j.rescues(),
		Notify:       j.notify,
	}
}

func (j *job) finder() finder {
	return finder{git: j.git, record: j.record, rescues: j.rescues(), notify: j.notify}
}

func (j *job) remover() remover {
	return remover{
		git:        j.git,
		record:     j.record,
		folders:    j.folders(),
		rescues:    j.rescues(),
		artifacts:  j.artifacts,
		vacate:     j.options.Vacate,
		sweepLater: j.options.SweepLater,
		notify:     j.notify,
	}
}

func (j *job) builder() builder {
	return builder{
		caller:  j.caller,
		git:     j.git,
		options: j.options,
		record:  j.record,
		fetcher: j.fetcher,
		folders: j.folders(),
		rescues: j.rescues(),
		finder:  j.finder(),
		remover: j.remover(),
		notify:  j.notify,
	}
}

func (j *job) starter() starter {
	return starter{
		caller:  j.caller,
		git:     j.git,
		enabled: j.options.Enabled,
		record:  j.record,
		planner: j.planner(),
		finder:  j.finder(),
		builder: j.builder(),
		remover: j.remover(),
		existing: existingCheckouts{
			caller:  j.caller,
			record:  j.record,
			planner: j.planner(),
			rescues: j.rescues(),
			notify:  j.notify,
		},
		notify: j.notify,
	}
}

func (j *job) releaser() releaser {
	return releaser{
		git:       j.git,
		record:    j.record,
		finder:    j.finder(),
		remover:   j.remover(),
		folders:   j.folders(),
		rescues:   j.rescues(),
		artifacts: j.artifacts,
		notify:    j.notify,
	}
}
