package land

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/update"
	"kangentic/schema"
	"kangentic/worktrees"
)

// maxFixes is how often one command hands a task to its agent.
const maxFixes = 3

// problem is what a task's agent is asked to mend.
type problem struct {
	// summary is one line for the person.
	summary string
	// report is the output of what failed. It is empty for a conflict, which the update itself hands over.
	report string
	// rebase is true if only a rebase of the branch will do.
	rebase bool
}

// Mender is a project of its own, for one goroutine.
type Mender struct {
	Author interface {
		Tell(ctx context.Context, id schema.TaskID, text string) (author.Told, error)
		Await(ctx context.Context, told author.Told) (author.TurnEnd, error)
	}
	Updates interface {
		Task(ctx context.Context, name string, options update.Options) (update.BranchUpdate, error)
	}
	Close func()
}

// menders are the goroutines that wait for agents. They reach the line only by handing it something to do.
type menders struct {
	running sync.WaitGroup
	news    chan func()
}

func (m *menders) wait() { m.running.Wait() }

// handOver gives a task's problem to its agent, and returns at once.
func (l *line) handOver(ctx context.Context, e *entry, a *attempt) {
	if l.menders.news == nil {
		const backlog = 256
		l.menders.news = make(chan func(), backlog)
	}
	post := func(news func()) {
		select {
		case l.menders.news <- news:
		case <-ctx.Done():
		}
	}
	notices := notify.To(func(notice schema.Notice) { post(func() { l.Notices.Tell(notice) }) })
	mender, err := l.OpenMender(ctx, notices)
	if err != nil {
		l.leave(e, notMended(a, err))
		return
	}
	e.fixes++
	e.mending = true
	l.Notices.Infof("%s goes to its agent (try %d of %d): %s", e.Name(), e.fixes, maxFixes, a.problem.summary)
	a.step(Mending)
	job := mending{Mender: mender, task: e.Task, base: a.base(), problem: *a.problem}
	job.prefersRebase = l.options.Strategy == schema.LandRebase
	l.menders.running.Go(func() {
		defer mender.Close()
		err := job.mend(ctx)
		post(func() {
			e.mending = false
			if err != nil && ctx.Err() == nil {
				l.leave(e, notMended(a, err))
			}
		})
	})
}

func notMended(a *attempt, cause error) LandedTask {
	result := a.result
	result.stop(result.Outcome, schema.Conflict.Errorf("", "%s; it was not mended: %w; %s is untouched",
		a.problem.summary, cause, result.Base))
	return result
}

// takeBackMended does what the menders have left for the line, without waiting.
func (l *line) takeBackMended() {
	for len(l.menders.news) > 0 {
		news := <-l.menders.news
		news()
	}
}

func (l *line) awaitMender(ctx context.Context) {
	select {
	case news := <-l.menders.news:
		news()
	case <-ctx.Done():
	}
}

// mending is one problem on its way to an agent and back.
type mending struct {
	Mender
	task          schema.TaskID
	base          schema.Branch
	problem       problem
	prefersRebase bool
}

// mend first brings the base into the task's worktree. A failure that shows only as merged then shows there too.
func (m mending) mend(ctx context.Context) error {
	if err := m.update(ctx); err != nil || m.problem.report == "" {
		return err
	}
	text := fmt.Sprintf("Your work could not land on %s. Your branch now holds the newest %[1]s, and the two fail together:\n%s\n"+
		"Mend the cause in your folder, without weakening a test, and end your turn. "+
		"What you leave there is committed, checked again and landed.",
		m.base, transition.Element("output", m.problem.report))
	told, err := m.Author.Tell(ctx, m.task, text)
	if err != nil {
		return err
	}
	end, err := m.Author.Await(ctx, told)
	if err == nil && end.How != author.Done {
		return errors.New("its agent " + end.Sentence())
	}
	return err
}

// update merges where a rebase would replace pushed commits, unless only a rebase will do.
func (m mending) update(ctx context.Context) error {
	options := update.Options{Fix: true, Rebase: m.prefersRebase}
	updated, err := m.Updates.Task(ctx, string(m.task), options)
	if err == nil && updated.Obstacle == worktrees.ObstaclePushed && !m.problem.rebase {
		options.Rebase = false
		updated, err = m.Updates.Task(ctx, string(m.task), options)
	}
	if err == nil && !updated.HasBase() {
		return errors.New(updated.Reason)
	}
	return err
}
