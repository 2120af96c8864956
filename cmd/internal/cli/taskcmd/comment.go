package taskcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type commentOptions struct {
	file string
}

// NewComment returns `comment`.
func NewComment(e *env.Env) *cobra.Command {
	opts := &commentOptions{}
	cmd := &cobra.Command{
		Use:               "comment TASK TEXT",
		Short:             "Comment on a task",
		Example:           `  kangentic comment k3f9 "Only under load."`,
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVarP(&opts.file, "file", "F", "", "read the comment from `FILE`; - is standard input")
	return cmd
}

func (o *commentOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	text, err := input.TextOrFile(e, args, o.file)
	if err != nil {
		return err
	}
	task, err := p.Comment(ctx, args[0], text)
	if err != nil {
		return err
	}
	return render.ShowTask(e, "Commented on", task)
}
