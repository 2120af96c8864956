package sharecmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard/review"
	"kangentic/hooks"
)

type diffOptions struct {
	markdown bool
}

// NewDiff returns `diff`.
func NewDiff(e *env.Env) *cobra.Command {
	opts := &diffOptions{}
	cmd := &cobra.Command{
		Use:   "diff [REV..REV]",
		Short: "Say in words what a branch does to the board",
		Long: "Say what a branch does to the board since its merge base, with scripts and wider permissions first.\n" +
			"A single REV means REV..HEAD. With none, compare this checkout with the board branch.",
		Example: "  kangentic diff\n  kangentic diff main..feature --markdown",
		Args:    usage.Args(0, 2),
		RunE:    e.Run(opts.run),
	}
	cmd.Flags().BoolVar(&opts.markdown, "markdown", false, "write a pull request's comment")
	return cmd
}

func (o *diffOptions) run(ctx context.Context, e *env.Env, args []string) error {
	revisions, err := rangeArgument(args)
	if err != nil {
		return err
	}
	if o.markdown && e.JSON {
		return usage.Errorf("--markdown and --json are two formats; pick one")
	}
	report, err := hooks.Diff(ctx, ".", revisions)
	if err != nil {
		return err
	}
	if o.markdown {
		fmt.Fprint(e.Out, report.Markdown())
		return nil
	}
	return e.Show(report, func() { printReport(e, report) })
}

// rangeArgument refuses an empty range, which in a script is a variable that was never set.
func rangeArgument(args []string) (review.Range, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", usage.Errorf("the range is empty; write it as main..BRANCH, or leave it out")
	case len(args) > 1:
		return "", usage.Errorf("the range is one argument; write it as %s..%s", args[0], args[1])
	}
	return review.Range(args[0]), nil
}

func printReport(e *env.Env, report *review.Report) {
	if report.Empty() {
		e.Linef("The board does not change from %s to %s.", report.Base, report.Head)
		return
	}
	e.Linef("Board changes from %s to %s", report.Base, report.Head)
	paint := render.NewPainter(e)
	for _, section := range report.Sections() {
		title := section.Title
		mark := " "
		if section.Urgent {
			title = paint.Color(render.Yellow, title)
			mark = "!"
		}
		fmt.Fprintf(e.Out, "\n%s\n", paint.Bold(title))
		for _, item := range section.Items {
			e.Linef("%s %s", mark, item.Text)
			for _, detail := range item.Details {
				e.Linef("    %s", detail)
			}
			if item.Verbatim != "" {
				e.Block("    | ", item.Verbatim)
			}
		}
	}
}
