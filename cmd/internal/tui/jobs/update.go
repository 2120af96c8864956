package jobs

import (
	"context"
	"errors"
	"strings"

	"kangentic/hooks"
)

// Update merges their bases into the cards' branches. If it meets conflicts that an agent could resolve, it calls
// offerFix with those.
func Update(cards []*hooks.Card, offerFix func([]hooks.BranchUpdate)) Job {
	request := hooks.UpdateRequest{}
	for _, card := range cards {
		request.Tasks = append(request.Tasks, string(card.ID))
	}
	var fixable []hooks.BranchUpdate
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		updates, err := p.Updates().Several(ctx, request)
		if err != nil {
			return "", err
		}
		var others []hooks.BranchUpdate
		for _, update := range updates {
			if update.CanBeFixed() {
				fixable = append(fixable, update)
			} else {
				others = append(others, update)
			}
		}
		return describeUpdates(others)
	}
	then := func(error) {
		if len(fixable) > 0 {
			offerFix(fixable)
		}
	}
	job := Job{Key: "update", Do: do, Then: then}
	if len(cards) == 1 {
		job.Key = request.Tasks[0]
	}
	return job
}

// FixConflict has a task's agent resolve its conflict with the base.
func FixConflict(stopped hooks.BranchUpdate) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		update, err := p.Updates().Task(ctx, string(stopped.Task), hooks.UpdateOptions{Fix: true})
		if err != nil {
			return "", err
		}
		return describeUpdates([]hooks.BranchUpdate{update})
	}
	return Job{Aside: true, HidesProgress: true, Do: do}
}

// describeUpdates is an error if any of the tasks has been left without its base.
func describeUpdates(updates []hooks.BranchUpdate) (string, error) {
	var sentences []string
	failed := false
	for _, update := range updates {
		sentences = append(sentences, update.ShortID+": "+update.Sentence())
		failed = failed || !update.HasBase() && update.Outcome != hooks.UpdateSkipped
	}
	text := strings.Join(sentences, ". ")
	if failed {
		return "", errors.New(text)
	}
	if text == "" {
		return "", nil
	}
	return text + ".", nil
}
