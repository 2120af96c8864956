package pipelinecmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

type cleanOptions struct {
	dryRun, force bool
}

// NewClean returns `clean`.
func NewClean(e *env.Env) *cobra.Command {
	opts := &cleanOptions{}
	cmd := &cobra.Command{
		Use:   "clean [TASK...]",
		Short: "Remove what finished tasks left behind",
		Long: "Remove what the tasks that are in Done or deleted have left in this clone: landed or empty branches,\n" +
			"rescues, artifacts, logs, and the agent CLIs' marks of trust. Work that exists nowhere else is listed and\n" +
			"kept, unless you name its task and add --force.",
		Example:           "  kangentic clean --dry-run\n  kangentic clean\n  kangentic clean k3f9 --force",
		Args:              usage.Args(0, usage.Many),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "only show what would be removed")
	cmd.Flags().BoolVar(&opts.force, "force", false, "also destroy the named tasks' work that exists nowhere else")
	return cmd
}

func (o *cleanOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if o.force && len(args) == 0 {
		return usage.Errorf("--force needs the tasks whose work is to be destroyed; `kangentic clean --dry-run` lists them")
	}
	request := hooks.CleanRequest{Tasks: args, Force: o.force, DryRun: o.dryRun}
	if o.force && !o.dryRun && !e.Yes {
		if err := confirmDestruction(ctx, e, p, request); err != nil {
			return err
		}
	}
	cleaned, cleanErr := p.Cleanup().Clean(ctx, request)
	if cleanErr != nil && len(cleaned.Removed) == 0 {
		return cleanErr
	}
	showErr := e.Show(cleaned, func() { printCleaned(e, cleaned) })
	return errors.Join(cleanErr, showErr)
}

func confirmDestruction(ctx context.Context, e *env.Env, p *hooks.Project, request hooks.CleanRequest) error {
	request.DryRun = true
	plan, err := p.Cleanup().Clean(ctx, request)
	if err != nil {
		return err
	}
	unique := slices.DeleteFunc(plan.Removed, func(item hooks.CleanItem) bool { return !item.OnlyHere })
	if len(unique) == 0 {
		return nil
	}
	if !e.JSON {
		e.Linef("This work exists nowhere else:")
		printItems(e, unique)
	}
	return e.Confirm("Destroy it?")
}

func printCleaned(e *env.Env, cleaned hooks.Cleaned) {
	switch {
	case len(cleaned.Removed) == 0:
		e.Linef("Nothing to remove.")
	case cleaned.DryRun:
		e.Linef("Would remove %s:", fileSize(cleaned.Bytes))
	default:
		e.Linef("Removed %s:", fileSize(cleaned.Bytes))
	}
	printItems(e, cleaned.Removed)
	if len(cleaned.Kept) > 0 {
		e.Linef("Kept, since the base lacks this work:")
		printItems(e, cleaned.Kept)
		e.Linef("`kangentic clean TASK --force` destroys one task's work.")
	}
}

func printItems(e *env.Env, items []hooks.CleanItem) {
	var rows [][]string
	for _, item := range items {
		task := fmt.Sprintf("  %s %q", item.ShortID, gitboard.Excerpt(item.Title))
		if item.Task == "" {
			task = "  landings"
		}
		name := schema.OneLine(item.Name)
		if item.Commit != "" {
			name += " at " + item.Commit.Short()
		}
		rows = append(rows, []string{task, string(item.Kind), fileSize(item.Bytes), name})
	}
	render.Table(e, rows)
}
