package land

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/schema"
)

// Preview says what a landing would do, for a front end that asks before it starts one. It uses no network.
type Preview struct {
	Strategy schema.LandStrategy
	Via      schema.LandVia
	// Checks are the names of the team's checks.
	Checks []string
	// Tasks are in the order of the line.
	Tasks []PreviewedTask
	// Unpushed are the subjects of the bases' other commits that a push would take along.
	Unpushed []string
}

// PreviewedTask is one task of a Preview.
type PreviewedTask struct {
	Subject
	Base        schema.Branch
	Uncommitted []string
	OpenThreads int
}

// Preview refuses what would stop every task, and changes nothing.
func (s *Service) Preview(ctx context.Context, names []string) (Preview, error) {
	r, err := s.begin(Options{})
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Strategy: r.options.Strategy, Via: r.options.Via}
	for _, check := range s.Consent.Checks().List {
		preview.Checks = append(preview.Checks, check.Name)
	}
	var entries []*entry
	err = s.Board.View(ctx, func(b *gitboard.Board) (err error) {
		entries, err = lineUp(b, names)
		return err
	})
	if err != nil {
		return Preview{}, err
	}
	var pushed []schema.Branch
	for _, e := range entries {
		a := r.attempt(e)
		if err := a.look(ctx); err != nil {
			return Preview{}, err
		}
		task := PreviewedTask{Subject: e.Subject, Base: a.base(), OpenThreads: a.card().OpenThreads}
		if at := slices.IndexFunc(preview.Tasks, func(t PreviewedTask) bool { return t.Task == a.stackedOn }); at >= 0 {
			task.Base = preview.Tasks[at].Base
		}
		if task.Uncommitted, err = s.Git.Uncommitted(ctx, e.Task, a.card().Branch); err != nil {
			return Preview{}, err
		}
		preview.Tasks = append(preview.Tasks, task)
		if a.via() != schema.LandPush || slices.Contains(pushed, a.base()) {
			continue
		}
		pushed = append(pushed, a.base())
		unpushed, err := s.Git.Unpushed(ctx, a.base())
		if err != nil {
			return Preview{}, err
		}
		preview.Unpushed = append(preview.Unpushed, unpushed...)
	}
	return preview, nil
}
