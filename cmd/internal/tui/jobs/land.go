package jobs

import (
	"context"
	"errors"
	"strings"

	"kangentic/hooks"
)

// PreviewLanding finds out what landing some cards would do, and then calls ask. Keys wait for the question.
func PreviewLanding(cards []*hooks.Card, ask func(hooks.LandPreview)) Job {
	var names []string
	for _, card := range cards {
		names = append(names, string(card.ID))
	}
	var preview hooks.LandPreview
	do := func(ctx context.Context, p *hooks.Project) (said string, err error) {
		preview, err = p.Landing().Preview(ctx, names)
		return "", err
	}
	then := func(err error) {
		if err == nil {
			ask(preview)
		}
	}
	return Job{Key: names[0], ChangesCursor: true, Do: do, Then: then}
}

// Landing is a line of tasks to land, or one task to revert.
type Landing struct {
	Tasks   []string
	Reverts bool
	Options hooks.LandOptions
}

var errStopped = errors.New("the landing was stopped")

// Land runs a landing until it ends or stop does, and then calls ended with what became of the tasks.
func Land(stop context.Context, landing Landing, ended func(hooks.LandedLine)) Job {
	landing.Options.NoTerminal = true
	var line hooks.LandedLine
	do := func(ctx context.Context, p *hooks.Project) (said string, err error) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		defer context.AfterFunc(stop, func() { cancel(errStopped) })()
		line, err = landing.run(ctx, p)
		if err != nil {
			return "", err
		}
		var sentences []string
		for _, task := range line {
			sentences = append(sentences, task.Name()+" "+task.Sentence()+".")
		}
		return strings.Join(sentences, " "), line.Err()
	}
	return Job{Aside: true, Do: do, Then: func(error) { ended(line) }}
}

func (l Landing) run(ctx context.Context, p *hooks.Project) (hooks.LandedLine, error) {
	if !l.Reverts {
		return p.Landing().Land(ctx, l.Tasks, l.Options)
	}
	reverted, err := p.Landing().Revert(ctx, l.Tasks[0], l.Options)
	if err != nil {
		return nil, err
	}
	return hooks.LandedLine{reverted}, nil
}
