package sharecmd

import (
	"context"
	"fmt"
	"os"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/difftext"
	"kangentic/hooks"
	"kangentic/schema"
)

// taskDiffOptions are the flags of `diff` that are only for a task.
type taskDiffOptions struct {
	task, stat, sinceReview, noPager bool
	reviewed                         bool
	viewed, unviewed                 []string
}

func (o *taskDiffOptions) marks() bool { return len(o.viewed)+len(o.unviewed) > 0 }

// namesTask is true if a flag shows that the argument is no revision.
func (o *taskDiffOptions) namesTask() bool {
	return o.task || o.stat || o.sinceReview || o.reviewed || o.marks()
}

func (o *taskDiffOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, name string) error {
	switch {
	case o.reviewed:
		return finishReview(ctx, e, p, name)
	case o.marks():
		return o.mark(ctx, e, p, name)
	}
	diff, err := p.Diffs().Read(ctx, name, hooks.DiffRequest{SinceReview: o.sinceReview})
	if err != nil {
		return err
	}
	if e.JSON {
		if o.stat {
			diff.DropLines()
		}
		return e.Show(diff, nil)
	}
	// The remarks come last, where a pager does not hide them.
	defer o.remark(e, diff)
	switch {
	case len(diff.Files) == 0:
		return nil
	case o.stat:
		return o.page(ctx, e, p, drawStat(render.NewPainter(e), diff))
	case e.StdoutIsTerminal:
		return o.page(ctx, e, p, drawPatch(render.NewPainter(e), diff))
	}
	patch, err := p.Diffs().Patch(ctx, diff)
	fmt.Fprint(e.Out, patch)
	return err
}

func (o *taskDiffOptions) page(ctx context.Context, e *env.Env, p *hooks.Project, text string) error {
	if e.StdoutIsTerminal && !o.noPager {
		if pager := p.Diffs().Pager(ctx); pager != "" {
			return page(e, pager, text)
		}
	}
	fmt.Fprint(e.Out, text)
	return nil
}

func (o *taskDiffOptions) remark(e *env.Env, diff *hooks.TaskDiff) {
	switch {
	case len(diff.Files) == 0:
		e.Say(schema.OneLine(difftext.Empty(diff)))
	case o.sinceReview && !diff.SinceReview:
		e.Sayf("You have not reviewed task %s yet, so this is its whole change.", diff.ShortID)
	case diff.Landed != "" && !diff.SinceReview && !o.stat:
		e.Say(schema.OneLine("This is what " + difftext.Scope(diff) + "."))
	}
	for _, gap := range diff.Gaps {
		e.Say(schema.OneLine(difftext.Gap(gap)))
	}
}

func finishReview(ctx context.Context, e *env.Env, p *hooks.Project, name string) error {
	review, err := p.Diffs().FinishReview(ctx, name, hooks.DiffSpan{})
	if err != nil {
		return err
	}
	return e.Show(review, func() {
		e.Linef("Marked task %s as reviewed. `kangentic diff %s --since-review` shows what changes from now on.",
			review.ShortID, review.ShortID)
	})
}

// mark finds all the files first, so that a wrong name changes nothing.
func (o *taskDiffOptions) mark(ctx context.Context, e *env.Env, p *hooks.Project, name string) error {
	diff, err := p.Diffs().Read(ctx, name, hooks.DiffRequest{SinceReview: o.sinceReview})
	if err != nil {
		return err
	}
	dir, _ := os.Getwd() // without it, a path starts at the top
	var marks []hooks.ViewedMark
	for i, path := range append(o.viewed, o.unviewed...) {
		file, err := p.Diffs().FindFile(diff, path, dir)
		if err != nil {
			return err
		}
		marks = append(marks, hooks.ViewedMark{Path: file.Path, Digest: file.Digest, Viewed: i < len(o.viewed)})
	}
	for _, mark := range marks {
		if _, err := p.Diffs().Mark(ctx, string(diff.Task), mark); err != nil {
			return err
		}
	}
	return e.Show(marks, func() {
		for _, mark := range marks {
			if mark.Viewed {
				e.Linef("Marked %s as viewed.", mark.Path)
			} else {
				e.Linef("Marked %s as not viewed.", mark.Path)
			}
		}
	})
}
