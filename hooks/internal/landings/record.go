package landings

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// RecordAll records what git shows of every task's work, and reports whether any of that was news.
func (s *Service) RecordAll(ctx context.Context) (recorded bool, err error) {
	answers, err := s.ask(ctx, func(b *gitboard.Board) []gitboard.Card {
		return gitboard.Having(b, (*gitboard.Card).IsOnBranches)
	})
	if err != nil {
		return false, err
	}
	return s.record(ctx, answers)
}

// Record records what git shows of one task's work, and returns that. The answer's card is as it was before.
func (s *Service) Record(ctx context.Context, id schema.TaskID) (work.Answer, error) {
	answer, err := s.askAbout(ctx, id)
	if err != nil {
		return answer, err
	}
	return answer, s.recordWithStacked(ctx, answer)
}

// RecordMerge is Record after tip was merged into the task's base. That overrules a person's word that it has not landed.
// before is the answer from before the merge, after which git no longer shows where the work began.
func (s *Service) RecordMerge(ctx context.Context, before *work.Answer, tip repo.Hash) error {
	answer, err := s.askAbout(ctx, before.Card.ID)
	if err != nil {
		return err
	}
	// A teammate may have newer work than the copy that was merged.
	if answer.Tip == tip {
		answer.State = schema.WorkLanded
		answer.Commit = tip
		answer.How = schema.ByMerge
	}
	if answer.Tip == before.Tip {
		answer.Fork = before.Fork
		answer.Patch = before.Patch
	}
	return s.recordWithStacked(ctx, answer)
}

// Pulled is a task's pull request that the host has merged.
type Pulled struct {
	Task    schema.TaskID
	Link    schema.PullRequest
	Landing gitboard.Landing
}

// RecordPulled records each merge once, if its task still has that pull request.
func (s *Service) RecordPulled(ctx context.Context, merged []Pulled) error {
	_, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		for _, pulled := range merged {
			task := d.Current(pulled.Task)
			if task == nil || task.Deleted || task.PullRequest != pulled.Link {
				continue
			}
			if task.Work.Landing.Denied || task.EverLandedWith(pulled.Landing.Commit) {
				continue
			}
			if err := d.SetLanding(task.ID, pulled.Landing); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// FollowWorktree gives a task the branch that its agent went on to with `git switch -c`, if it did.
// It is for a task that is finishing: until then, the agent may come back to the task's own branch.
func (s *Service) FollowWorktree(ctx context.Context, card gitboard.Card) error {
	offshoot, err := s.Worktrees.Offshoot(ctx, card.ID, card.Branch)
	if err != nil || offshoot == "" {
		return err
	}
	events, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		task := d.Current(card.ID)
		if task == nil || task.Branch != card.Branch || len(d.OnBranch(offshoot)) > 0 {
			return nil
		}
		return d.RenameBranch(card.ID, offshoot)
	})
	if len(events) > 0 {
		s.Notices.Infof("The task's work went on in branch %s, which is the task's branch from here on.", offshoot)
	}
	return err
}

func (s *Service) ask(ctx context.Context, choose func(*gitboard.Board) []gitboard.Card) ([]work.Answer, error) {
	var questions []work.Question
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		asker := s.Work.On(b)
		cards := choose(b)
		questions = make([]work.Question, len(cards))
		for i := range cards {
			questions[i] = asker.Ask(&cards[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s.Work.Answer(ctx, questions...)
}

// askAbout takes a task that is not on the board for one with no work.
func (s *Service) askAbout(ctx context.Context, id schema.TaskID) (work.Answer, error) {
	answers, err := s.ask(ctx, func(b *gitboard.Board) []gitboard.Card {
		card, _ := b.Card(id)
		return []gitboard.Card{card}
	})
	if err != nil {
		return work.Answer{}, err
	}
	return answers[0], nil
}

// recordWithStacked also moves the tasks whose base is this one's branch, if that has landed or has a new name.
func (s *Service) recordWithStacked(ctx context.Context, answer work.Answer) error {
	answers := []work.Answer{answer}
	if hasNewLanding(&answer) || hasNewName(&answer) {
		stacked, err := s.ask(ctx, func(b *gitboard.Board) []gitboard.Card { return gitboard.StackedOn(b, answer.Card) })
		if err != nil {
			return err
		}
		answers = append(answers, stacked...)
	}
	_, err := s.record(ctx, answers)
	return err
}

func (s *Service) record(ctx context.Context, answers []work.Answer) (recorded bool, err error) {
	answers = slices.DeleteFunc(answers, func(a work.Answer) bool { return !isNews(&a) })
	if len(answers) == 0 {
		return false, nil
	}
	events, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		for i := range answers {
			if err := draft(d, &answers[i]); err != nil {
				return err
			}
		}
		return nil
	})
	return len(events) > 0, err
}

func isNews(a *work.Answer) bool {
	return !a.Card.Deleted && (hasNewName(a) || hasNewBase(a) || hasNewLanding(a) || hasNewTip(a))
}

func hasNewName(a *work.Answer) bool { return a.Branch != a.Card.Branch }

func hasNewBase(a *work.Answer) bool { return a.Card.Base != "" && a.Card.Base != a.Base.Name }

func hasNewLanding(a *work.Answer) bool {
	landing := &a.Card.Work.Landing
	isSame := landing.Commit == schema.CommitID(a.Commit) && landing.Tip == schema.CommitID(a.Tip)
	return a.State == schema.WorkLanded && !a.Recorded && !isSame
}

// hasNewTip reports whether this clone's branch has moved since other clones were told where it ends.
func hasNewTip(a *work.Answer) bool {
	record := &a.Card.Work
	wereTold := record.Seen.Exists() || record.Landing.Commit != ""
	tip := schema.CommitID(a.Tip)
	isOpen := a.State != schema.WorkLanded && a.State != schema.WorkUnknown && !a.Awaited
	return wereTold && a.Local && isOpen && tip != record.Seen.Tip
}

// draft passes over a task whose work has changed on the board since git was asked.
func draft(d *gitboard.Draft, a *work.Answer) error {
	id := a.Card.ID
	task := d.Current(id)
	if task == nil || task.Branch != a.Card.Branch || task.Base != a.Card.Base || task.Work != a.Card.Work {
		return nil
	}
	if err := d.RenameBranch(id, a.Branch); err != nil {
		return err
	}
	if hasNewBase(a) {
		if err := d.SetBase(id, a.Base.Name, a.Base.Inherited); err != nil {
			return err
		}
	}
	if hasNewTip(a) {
		return d.SeeBranch(id, sightingOf(a))
	}
	landing := gitboard.Landing{
		Base: a.Base.Name, Commit: schema.CommitID(a.Commit), Tip: schema.CommitID(a.Tip), How: a.How,
	}
	// Two clones whose bases differ would otherwise replace each other's record at every sync.
	isRepeat := task.Work.Landing.Commit != "" && task.Work.Landing.Tip == landing.Tip && task.EverLandedWith(landing.Commit)
	if !hasNewLanding(a) || isRepeat {
		return nil
	}
	// A rebase may replace the landing's commit before it is pushed. The patch then lets other clones find the work.
	if a.How == schema.ByMerge && a.Patch != "" {
		if err := d.SeeBranch(id, sightingOf(a)); err != nil {
			return err
		}
	}
	return d.SetLanding(id, landing)
}

func sightingOf(a *work.Answer) gitboard.Sighting {
	seen := gitboard.Sighting{Tip: schema.CommitID(a.Tip), Fork: schema.CommitID(a.Fork), Patch: a.Patch}
	switch {
	case a.State == schema.WorkNone:
		seen.Fork = seen.Tip
	case seen.IsEmpty() && a.State != schema.WorkMerging:
		seen.Fork = "" // it was merged, which is not the same as having no work
	}
	return seen
}

// Finish drafts the tip of a card's branch, in the command that moves the card to Done. With the tip, a clone that
// lacks the branch can tell later whether its work has landed. The card of one that has landed says so already.
func Finish(d *gitboard.Draft, a *work.Answer) error {
	task := d.Current(a.Card.ID)
	if task.Branch == "" || task.Branch == a.Base.Name || task.Work.Landing.Commit != "" {
		return nil
	}
	if a.State == schema.WorkUnknown || (a.State == schema.WorkNone && a.Tip == "") {
		return d.SeeBranchInMove(task.ID, a.Card.Work.Seen)
	}
	// A fetched copy may be stale, and only the clone that has the branch can say where the work ends.
	if !a.Local && a.State == schema.WorkNone {
		return d.SeeBranchInMove(task.ID, gitboard.Sighting{})
	}
	return d.SeeBranchInMove(task.ID, sightingOf(a))
}
