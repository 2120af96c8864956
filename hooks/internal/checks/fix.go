package checks

import (
	"context"
	"fmt"

	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/transition"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Fix gives the output of a task's failed checks to the agent that wrote the work. It does not wait for the answer.
func (s *Service) Fix(ctx context.Context, name string) (author.Told, error) {
	last, err := s.Last(ctx, name)
	if err != nil {
		return author.Told{}, err
	}
	if !last.Checks.Is(view.ChecksFailed) {
		return author.Told{}, schema.Conflict.Errorf("", "task %s has no failed check to give to its agent (%s); %s runs them",
			last.Task.ShortID, last.Checks.Detail, schema.OpVerify.On(last.Task.ID))
	}
	if last.Task.Work.State == schema.WorkLanded {
		if err := s.Author.CheckOpen(ctx, last.Task.ID, true); err != nil {
			return author.Told{}, err
		}
	}
	return s.Author.Tell(ctx, last.Task.ID, requestToMend(last.Checks))
}

func requestToMend(checks view.Checks) string {
	lead := "The team's checks failed on your work."
	if checks.MergedWith != "" {
		lead = fmt.Sprintf("The team's checks failed on your work as merged with %s. "+
			"Merge that branch into yours to see the failure.", checks.MergedWith)
	}
	return lead + "\n" + transition.Element("failure", checks.Results.Report()) +
		"\nMend the cause, without weakening the checks, and commit."
}
