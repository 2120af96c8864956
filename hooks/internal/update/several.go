package update

import (
	"cmp"
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Request names the tasks to update.
type Request struct {
	Tasks []string
	// All takes every unfinished task whose branch is in this clone.
	All bool
	Options
	// OnResult is called as each task is done. It may be nil.
	OnResult func(BranchUpdate)
}

// Several updates tasks one after another, each before those that are stacked on it. It goes on past one that fails.
func (s *Service) Several(ctx context.Context, request Request) ([]BranchUpdate, error) {
	chosen, err := s.choose(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, task := range chosen {
		if err := s.permit(task.Task, request.Options); err != nil {
			return nil, err
		}
	}
	results := []BranchUpdate{}
	fetched := map[schema.Branch]bool{}
	for _, task := range chosen {
		r := &run{Service: s, options: request.Options, fetched: fetched, result: task}
		err := r.carryOut(ctx)
		if err != nil && ctx.Err() != nil {
			return results, err
		}
		if err != nil {
			r.pass(Failed, err.Error())
		}
		results = append(results, r.result)
		if request.OnResult != nil {
			request.OnResult(r.result)
		}
	}
	s.Notices.Warn(s.mentionStacked(ctx, results))
	return results, nil
}

func (s *Service) choose(ctx context.Context, request Request) ([]BranchUpdate, error) {
	if request.All == (len(request.Tasks) > 0) {
		return nil, schema.Invalid.Errorf("tasks", "name the tasks to update, or ask for all of them, but not both")
	}
	if !request.All {
		return s.named(ctx, request.Tasks)
	}
	names, err := s.unfinished(ctx)
	if err != nil {
		return nil, err
	}
	return s.named(ctx, names)
}

// named finds the tasks, and puts each after the one that it is stacked on.
func (s *Service) named(ctx context.Context, names []string) ([]BranchUpdate, error) {
	var chosen []BranchUpdate
	depths := map[schema.TaskID]int{}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		chosen = nil
		clear(depths)
		for _, name := range names {
			task, err := b.Find(name)
			if err != nil {
				return err
			}
			if _, repeated := depths[task.ID]; !repeated {
				depths[task.ID] = stackDepth(b, task.Card)
				chosen = append(chosen, BranchUpdate{Task: task.ID, ShortID: b.ShortID(task.ID), Title: task.Title, Files: []string{}})
			}
		}
		return nil
	})
	slices.SortStableFunc(chosen, func(a, b BranchUpdate) int { return cmp.Compare(depths[a.Task], depths[b.Task]) })
	return chosen, err
}

func stackDepth(b *gitboard.Board, card gitboard.Card) int {
	seen := map[schema.TaskID]bool{} // two tasks may have been given each other's branch
	for isStacked := true; isStacked && !seen[card.ID]; {
		seen[card.ID] = true
		card, isStacked = ownerOfBase(b, &card)
	}
	return len(seen)
}

// unfinished lists the tasks between To Do and Done that have a branch in this clone, with work that has not landed.
func (s *Service) unfinished(ctx context.Context) ([]string, error) {
	var questions []work.Question
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		questions = nil
		asker := s.Work.On(b)
		working := slices.DeleteFunc(slices.Clone(b.Columns), func(c *gitboard.Column) bool { return c.Role != "" })
		cards := b.In(working...)
		for i := range cards {
			if cards[i].Branch != "" {
				questions = append(questions, asker.Ask(&cards[i]))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	answers, err := s.Work.Answer(ctx, questions...)
	var names []string
	for _, answer := range answers {
		if answer.Local && answer.State != schema.WorkLanded {
			names = append(names, string(answer.Card.ID))
		}
	}
	return names, err
}

// mentionStacked names the tasks that still build on commits which a rebase has replaced.
func (s *Service) mentionStacked(ctx context.Context, results []BranchUpdate) error {
	var notes []schema.Notice
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		notes = nil
		for _, result := range results {
			card, known := b.Card(result.Task)
			if !known || result.Method != worktrees.ByRebase {
				continue
			}
			for _, above := range gitboard.StackedOn(b, &card) {
				wasAsked := slices.ContainsFunc(results, func(r BranchUpdate) bool { return r.Task == above.ID })
				if above.Branch != "" && !wasAsked {
					rebase := schema.OpUpdate.On(schema.TaskID(b.ShortID(above.ID))).With("rebase", "")
					notes = append(notes, schema.AboutWorktree.Infof("%s is stacked on the commits that were replaced; %s moves it too.",
						b.Describe(above), rebase))
				}
			}
		}
		return nil
	})
	for _, note := range notes {
		s.Notices.Tell(note)
	}
	return err
}
