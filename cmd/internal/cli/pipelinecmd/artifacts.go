package pipelinecmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
	"kangentic/worktrees"
)

// NewArtifacts returns `artifacts`.
func NewArtifacts(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "artifacts TASK",
		Short:             "List the uncommitted and ignored files that were kept when a task was done",
		Example:           "  kangentic artifacts k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runArtifacts),
	}
}

func runArtifacts(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	all, err := p.Artifacts(ctx, args[0])
	if err != nil {
		return err
	}
	return e.Show(all, func() {
		if len(all) == 0 {
			e.Say("No artifacts in this clone. " +
				"A worktree's uncommitted and ignored files are copied when its card moves to Done.")
		}
		for _, artifacts := range all {
			printArtifacts(e, artifacts)
		}
	})
}

func printArtifacts(e *env.Env, artifacts worktrees.Artifacts) {
	e.Linef("%s  %s", render.Time(artifacts.At), artifacts.Dir)
	var rows [][]string
	for _, file := range artifacts.Files {
		kind := "  uncommitted"
		if file.Ignored {
			kind = "  ignored"
		}
		rows = append(rows, []string{kind, fileSize(file.Bytes), schema.OneLine(file.Path)})
	}
	for _, skipped := range artifacts.Skipped {
		why := skipped.Reason.Words()
		if strings.HasSuffix(skipped.Path, "/") {
			why = gitboard.Count(skipped.Files, "file") + ": " + why
		}
		what := fmt.Sprintf("%s (%s)", skipped.Path, why)
		rows = append(rows, []string{"  skipped", fileSize(skipped.Bytes), schema.OneLine(what)})
	}
	render.Table(e, rows)
}

func fileSize(bytes int64) string {
	const kib = 1 << 10
	const mib = 1 << 20
	switch {
	case bytes < kib:
		return fmt.Sprintf("%d B", bytes)
	case bytes < mib:
		return fmt.Sprintf("%.1f KiB", float64(bytes)/kib)
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/mib)
}
