// Package exchangecmd holds the commands that bring tasks in from other formats, and write the board out.
package exchangecmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
)

type exportOptions struct {
	markdown bool
	dir      string
}

// NewExport returns `export`.
func NewExport(e *env.Env) *cobra.Command {
	opts := &exportOptions{}
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the board as JSON Lines, one Markdown page, or a file per task",
		Long: "Print every task and workflow as JSON Lines, with comments and attachments. `kangentic import`\n" +
			"reads that back, and the folder that --dir writes too. A file that no export wrote, or that\n" +
			"was edited since, is never overwritten or deleted.",
		Example: `  kangentic export > board.jsonl
  kangentic export --markdown > BOARD.md
  kangentic export --dir docs/board`,
		Args: func(cmd *cobra.Command, args []string) error { return opts.check(e, cmd, args) },
		RunE: e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.markdown, "markdown", false, "print the board as one Markdown page")
	cmd.Flags().StringVar(&opts.dir, "dir", "", "keep a Markdown file per task, and an index, in `DIR`")
	usage.Exclusive(cmd, "markdown", "dir")
	_ = cmd.MarkFlagDirname("dir") // it fails only if there is no such flag
	return cmd
}

func (o *exportOptions) check(e *env.Env, cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 0:
		return usage.Errorf("export takes no argument: use `> FILE`, or --dir for a folder")
	case o.markdown && e.JSON:
		return usage.Errorf("give only one of --markdown and --json")
	case o.dir == "" && cmd.Flags().Changed("dir"):
		return usage.Errorf("--dir needs a folder's name")
	}
	return nil
}

func (o *exportOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	if o.markdown {
		return p.ExportMarkdown(ctx, e.Out)
	}
	if o.dir == "" {
		return p.ExportJSON(ctx, e.Out, e.JSON)
	}
	result, err := p.ExportFolder(ctx, o.dir, e.Progress())
	if err != nil {
		return err
	}
	return e.Show(result, func() {
		e.Linef("Exported %s to %s: %s written, %d removed.",
			gitboard.Count(result.Tasks, "task"), o.dir, gitboard.Count(result.Written, "file"), result.Removed)
	})
}
