package purge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/redact"
	"kangentic/schema"
)

// Purged says what a purge did or will do, and what is left for the person.
type Purged struct {
	Task schema.TaskID `json:"task"`
	// Title is only for the question. A script's log should not repeat it.
	Title string `json:"-"`
	redact.Plan
	// Cleanup is the git commands that drop the old commits from this clone, and its reflogs with them.
	Cleanup []string `json:"cleanup"`
}

// target is the task to purge.
type target struct {
	id    schema.TaskID
	title string
	// events is what the board has of it, which git may not.
	events  []schema.Event
	onBoard bool
}

// Purge erases a task's text from this clone and its history, if confirm returns nil. It pushes nothing.
// Running it again finishes one that was cut short, and mends this clone's branches after a teammate's purge.
func (s *Service) Purge(ctx context.Context, name string, confirm func(Purged) error) (Purged, error) {
	if err := s.Caller.NeedsPerson(schema.OpPurge.Of("TASK")); err != nil {
		return Purged{}, err
	}
	s.Notices.Warnf("revoke the secret first. Whoever has fetched or seen it still has it, whatever a purge erases.")
	history, err := redact.Read(ctx, s.Repo, s.Layout.Branch)
	if err != nil {
		return Purged{}, err
	}
	task, err := s.find(ctx, name, history)
	if err != nil {
		return Purged{}, err
	}
	// Earlier purges count too, since a branch of this clone may be older than several.
	redaction, err := history.Redaction(append(s.purgedTasks(), task.id), task.events)
	if err != nil {
		return Purged{}, err
	}
	// Nothing in a scratch worktree is worth rewriting, and what the checks left there could be in the way.
	if err := s.Worktrees.Landing().RemoveScratches(); err != nil {
		return Purged{}, err
	}
	purged := Purged{Task: task.id, Title: task.title, Cleanup: history.Cleanup()}
	purged.Plan, err = redaction.Plan(ctx)
	if err != nil {
		return purged, err
	}
	if err := confirm(purged); err != nil {
		return purged, err
	}

	purged.Plan, err = s.carryOut(ctx, task, redaction, purged.Plan)
	if err != nil {
		return purged, schema.Errorf("%w; the purge is not finished, so then run %s again", err, schema.OpPurge.On(task.id))
	}
	if err := history.Unreached(); err != nil {
		return purged, schema.Errorf("task %s is erased in this clone, but %s may still hold it, and was not reached: %w; "+
			"run %s again when it can be", task.id, purged.RemoteName, err, schema.OpPurge.On(task.id))
	}
	s.mentionLeft(purged)
	s.mentionCopies(ctx, task.events)
	return purged, nil
}

// carryOut returns the plan that it followed.
func (s *Service) carryOut(
	ctx context.Context, task target, redaction *redact.Redaction, confirmed redact.Plan,
) (redact.Plan, error) {
	if err := redaction.RenameBranches(ctx, confirmed); err != nil {
		return redact.Plan{}, err
	}
	if err := s.takeOff(ctx, task); err != nil {
		return redact.Plan{}, err
	}
	standIns, err := redaction.StandIns(ctx)
	if err != nil {
		return redact.Plan{}, err
	}
	if err := s.Store.Purge(ctx, task.id, standIns); err != nil {
		return redact.Plan{}, err
	}
	if _, err := s.Board.Update(ctx, func(d *gitboard.Draft) error { return d.Purge(task.id) }); err != nil {
		return redact.Plan{}, err
	}
	// Removing the worktree may have deleted a branch, or made a rescue.
	plan, err := redaction.Plan(ctx)
	if err != nil {
		return plan, err
	}
	if _, err := s.Board.Update(ctx, func(d *gitboard.Draft) error { return followRewrite(d, redaction) }); err != nil {
		return plan, err
	}
	if err := redaction.Apply(ctx, plan); err != nil {
		return plan, err
	}
	return plan, s.eraseDue(ctx)
}

// takeOff stops the task's agent and removes its worktree, by the rules of a deletion. Its work stays in git.
func (s *Service) takeOff(ctx context.Context, task target) error {
	if task.onBoard {
		_, err := s.Tasks.Delete(ctx, string(task.id), false)
		return err
	}
	if s.Cards.InUse(task.id) {
		return s.Engine.WindDown(ctx, task.id, false)
	}
	return nil
}

// find looks in the history for a task that the board lacks, since a force-push may have dropped it.
func (s *Service) find(ctx context.Context, name string, history *redact.History) (target, error) {
	var task *gitboard.Task
	var notOnBoard error
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		task, notOnBoard = b.FindEvenDeleted(name)
		if workflow, err := b.FindWorkflow(name); task == nil && err == nil {
			task = b.Task(workflow.ID)
		}
		return nil
	})
	if err != nil {
		return target{}, err
	}
	if task != nil {
		onBoard := !task.Deleted && !task.IsWorkflow()
		return target{id: task.ID, title: task.Title, events: task.Events, onBoard: onBoard}, nil
	}
	if schema.KindOf(notOnBoard) != schema.ErrorUnknown {
		return target{}, notOnBoard
	}
	found, err := history.Find(name)
	if err != nil {
		return target{}, err
	}
	ids := slices.Sorted(maps.Keys(found))
	if len(ids) == 0 {
		return target{}, schema.Unknown.Lookupf("task", name, "no task matches %q, on the board or in git's history; "+
			"if a force-push has dropped it, purge it in the clone that made it", name)
	}
	if len(ids) > 1 {
		return target{}, schema.Invalid.Lookupf("task", name, "%q is ambiguous: in git's history it matches %s; use an id",
			name, describeAll(ids, found))
	}
	return s.targetOf(ctx, ids[0], found[ids[0]])
}

// targetOf is for a task that was found in the history. The board may have it under a later title.
func (s *Service) targetOf(ctx context.Context, id schema.TaskID, title string) (target, error) {
	found := target{id: id, title: title}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		if task := b.Task(id); task != nil {
			found.events = task.Events
			found.onBoard = !task.Deleted && !task.IsWorkflow()
		}
		return nil
	})
	return found, err
}

func describeAll(ids []schema.TaskID, titles map[schema.TaskID]string) string {
	var names []string
	for _, id := range ids {
		names = append(names, fmt.Sprintf("%s %q", id, gitboard.Excerpt(titles[id])))
	}
	return strings.Join(names, ", ")
}

func (s *Service) purgedTasks() []schema.TaskID {
	var tasks []schema.TaskID
	for _, purge := range s.Store.Purges() {
		tasks = append(tasks, purge.Task)
	}
	return tasks
}

// mentionLeft names what a purge could not do without destroying something else.
func (s *Service) mentionLeft(purged Purged) {
	if len(purged.Left) > 0 {
		s.Notices.Warnf("the old commits are still in %s, which a purge leaves alone. "+
			"Pop or drop a stash, and push the new branches to any other remote.", nameRefs(purged.Left))
	}
	if purged.KeptAttachments > 0 {
		s.Notices.Warnf("kept %s that another task has too; purge that task as well if the secret is in there.",
			gitboard.Count(purged.KeptAttachments, "attachment"))
	}
	worktree, stays, _ := s.Worktrees.Lookup(purged.Task) // this only chooses a notice
	if stays && !worktree.Borrowed {
		s.Notices.Warnf("the worktree %s stays, and its name comes from the task's title; "+
			"save what you need of it, and run %s again.", worktree.Path, schema.OpPurge.On(purged.Task))
	}
}
