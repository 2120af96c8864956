// Package hooks holds the operations that every front end calls, and what they
// set off: a move that starts an agent, a session that leaves a note. A rule
// lives here or below, never in a front end.
package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Notify receives one-line notices and warnings for the person.
type Notify func(string)

// Options says how to open a project.
type Options struct {
	// Dir is any folder in the repository.
	Dir    string
	Notify Notify
	// OnNotice receives each notice as data. If it is set, Notify is not called.
	OnNotice func(schema.Notice)
	// Writes says that the caller will change the board, so that git can be asked for the author meanwhile.
	Writes bool
	// Agent is the one that the caller speaks for, unless the environment names a session.
	Agent schema.AgentName
	// Progress may be nil. It hears of a long read, such as a fresh clone's first.
	Progress Progress
}

// Project is a repository's board, as seen from one of its checkouts.
type Project struct {
	repo      *repo.Repo
	config    schema.Config
	layout    *layout.State
	store     *store.Store
	sessions  *session.Store
	worktrees *worktrees.Manager
	// owner is the task whose worktree this is, if it is one.
	owner    schema.TaskID
	clone    schema.CloneID
	identity func() (schema.Person, error)
	notify   Notify
	caller   caller
	// unattended is true in the process that reacts to a session, where no person reads the notices.
	unattended bool
	reported   []store.Problem
	closers    []func()
}

// Open finds the board, and tidies up after any supervisor that has died.
func Open(ctx context.Context, options Options) (*Project, error) {
	if options.OnNotice != nil {
		options.Notify = func(line string) {
			notice := schema.AboutTask.Infof("%s", line)
			if text, ok := strings.CutPrefix(line, "warning: "); ok {
				notice = schema.AboutTask.Warnf("%s", text)
			}
			options.OnNotice(notice)
		}
	}
	r, err := repo.Open(options.Dir)
	if err != nil {
		return nil, err
	}
	p := &Project{repo: r, notify: options.Notify, owner: worktrees.Owner(r), sessions: sessionsOf(r)}
	p.identity = identityOf(ctx, r, options.Writes)
	p.caller = identify(r.CommonDir, options.Agent)
	if err := p.load(); err != nil {
		p.Close()
		return nil, err
	}
	if options.Progress != nil {
		p.store.Progress = func(done, total int) {
			if done < total {
				options.Progress("Reading the board's history", done, total)
			} else {
				options.Progress("", done, total)
			}
		}
	}
	p.sweep(ctx)
	p.sweepProcesses(ctx)
	return p, nil
}

func (p *Project) load() (err error) {
	if p.config, err = (Settings{repo: p.repo}).read(); err != nil {
		return err
	}
	home, err := layoutHome(p.repo)
	if err != nil {
		return err
	}
	p.closers = append(p.closers, p.repo.Close, home.Close)
	if p.layout, err = layout.Load(home); err != nil {
		return err
	}
	if err := p.autoApply(); err != nil {
		return err
	}
	p.store = store.New(p.repo, store.Options{Layout: p.layout.Layout, Branch: p.layout.Branch, IgnoreHead: p.owner != ""})
	git := p.config.Git
	p.worktrees = worktrees.New(p.repo, worktrees.Options{
		Enabled: git.WorktreesEnabled, Dir: git.WorktreeDir, CopyFiles: git.CopyFiles, InitScript: git.InitScript, Notify: p.notify,
		Vacate: p.stopProcesses,
	})
	p.clone, err = p.store.Clone()
	return err
}

// layoutHome is the checkout whose kangentic.json counts. A task's copy does not: an agent can edit it.
func layoutHome(r *repo.Repo) (*repo.Repo, error) {
	if worktrees.Owner(r) == "" {
		return r, nil
	}
	return repo.Open(r.CommonDir)
}

// Close releases what the project holds open, and lets cards that waited for this command move on.
func (p *Project) Close() {
	p.warn(p.nudge())
	for _, release := range p.closers {
		release()
	}
}

func (p *Project) notifyf(format string, args ...any) { p.notify(fmt.Sprintf(format, args...)) }

// view and update are the only ways to the board, so that no command is silent about an unreadable file.
func (p *Project) view(ctx context.Context, read func(*gitboard.Board) error) error {
	defer p.report(ctx)
	return p.store.View(ctx, read)
}

func (p *Project) update(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error) {
	events, err := p.record(ctx, func(d *gitboard.Draft) error {
		if err := decide(d); err != nil {
			return err
		}
		return p.permit(d)
	}, attachments...)
	if err == nil {
		p.warn(p.mentionAssignments(ctx, events))
		_ = p.registerProject() // only other projects' tools miss it, and a home folder may be read-only
	}
	return events, err
}

// record is update without the check of an agent's permissions.
func (p *Project) record(ctx context.Context, decide func(*gitboard.Draft) error, attachments ...[]byte) ([]schema.Event, error) {
	author, err := p.author()
	if err != nil {
		return nil, err
	}
	defer p.report(ctx)
	events, err := p.store.Update(ctx, author, decide, attachments...)
	if others := p.store.Adopted(); others > 0 && len(events) > 0 && err == nil {
		p.notifyf("note: this task came from the checked-out branch, in a file with %s to other tasks. "+
			"Those now stay on your board too; `kangentic status` lists the file and how to drop it.", gitboard.Count(others, "change"))
	}
	return events, err
}

// warn is for a failure that leaves the command's own work whole.
func (p *Project) warn(err error) {
	if err != nil {
		p.notify("warning: " + err.Error())
	}
}

// report passes on what the store found while it followed git.
func (p *Project) report(ctx context.Context) {
	p.warn(p.mentionArrivals(context.WithoutCancel(ctx)))
	for _, problem := range p.store.Problems() {
		if !slices.Contains(p.reported, problem) {
			p.reported = append(p.reported, problem)
			p.notifyf("warning: %s is left out of the board: %s", problem.File, problem.Cause)
		}
	}
}

func (p *Project) find(ctx context.Context, name string) (task *gitboard.Task, err error) {
	err = p.view(ctx, func(b *gitboard.Board) (err error) {
		task, err = b.Find(name)
		return err
	})
	return task, err
}

// lockTask makes the commands that start or stop a task's agent take turns.
// The board's own lock is no good for that: an init script can run for minutes.
func (p *Project) lockTask(id schema.TaskID) (unlock func(), err error) {
	return private.Lock(filepath.Join(p.repo.StateDir(), "locks", string(id)))
}
