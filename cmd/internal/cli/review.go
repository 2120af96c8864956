package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/gitboard/review"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) reviewCommands() []*cobra.Command {
	return []*cobra.Command{a.diffCommand(), a.checkCommand(), a.schemaCommand()}
}

// rangeArgument refuses an empty one, which in a script is a variable that was never set.
func rangeArgument(args []string) (review.Range, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", usagef("the range is empty; write it as main..BRANCH, or leave it out")
	case len(args) > 1:
		return "", usagef("the range is one argument; write it as %s..%s", args[0], args[1])
	}
	return review.Range(args[0]), nil
}

func (a *app) diffCommand() *cobra.Command {
	var markdown bool
	command := &cobra.Command{
		Use: "diff [REV..REV]", Short: "Say in words what a branch does to the board", Args: arguments(0, 2),
		Long: "Say what a branch does to the board since its merge base, with scripts and wider permissions first.\n" +
			"A single REV means REV..HEAD. With none, compare this checkout with the board branch.",
		Example: "  kangentic diff\n  kangentic diff main..feature --markdown",
		RunE: run(func(ctx context.Context, args []string) error {
			revisions, err := rangeArgument(args)
			if err != nil {
				return err
			}
			if markdown && a.json {
				return usagef("--markdown and --json are two formats; pick one")
			}
			report, err := hooks.Diff(ctx, ".", revisions)
			if err != nil {
				return err
			}
			return show(a, report, func() {
				if markdown {
					fmt.Fprint(a.out, report.Markdown())
				} else {
					a.printReview(report)
				}
			})
		}),
	}
	command.Flags().BoolVar(&markdown, "markdown", false, "write a pull request's comment")
	return command
}

func (a *app) printReview(report *review.Report) {
	if report.Empty() {
		a.linef("The board does not change from %s to %s.", report.Base, report.Head)
		return
	}
	a.linef("Board changes from %s to %s", report.Base, report.Head)
	paint := newPainter()
	for _, section := range report.Sections() {
		title := section.Title
		mark := " "
		if section.Urgent {
			title = paint.color(yellow, title)
			mark = "!"
		}
		fmt.Fprintf(a.out, "\n%s\n", paint.bold(title))
		for _, item := range section.Items {
			a.linef("%s %s", mark, item.Text)
			for _, detail := range item.Details {
				a.linef("    %s", detail)
			}
			if item.Verbatim != "" {
				a.block("    | ", item.Verbatim)
			}
		}
	}
}

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check [REV..REV]", Short: "Validate the layout and the change files", Args: arguments(0, 2),
		Long: "Validate the working tree's layout and change files, and exit with 1 on any error.\n" +
			"With a range, validate those of its second revision, and also fail on an edited or\n" +
			"deleted change file and on an attachment whose content does not match its name.",
		Example: "  kangentic check\n  kangentic check main..feature",
		RunE: run(func(ctx context.Context, args []string) error {
			revisions, err := rangeArgument(args)
			if err != nil {
				return err
			}
			verdict, err := hooks.CheckFiles(ctx, ".", revisions)
			if err != nil {
				return err
			}
			err = show(a, verdict, func() {
				for _, finding := range verdict.Findings {
					a.linef("%s", finding)
				}
				if verdict.Errors == 0 {
					a.linef("Checked %s: no errors, %s.", gitboard.Count(verdict.Files, "file"), gitboard.Count(verdict.Warnings, "warning"))
				}
			})
			if err == nil && verdict.Errors > 0 {
				err = fmt.Errorf("the check of %s found %s", gitboard.Count(verdict.Files, "file"), gitboard.Count(verdict.Errors, "error"))
			}
			return err
		}),
	}
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema layout|change", Short: "Print the JSON Schema of kangentic.json or of change files", Args: arguments(1, 1),
		ValidArgs: []string{"layout", "change"},
		Example:   "  kangentic schema layout > .vscode/kangentic.schema.json",
		RunE: run(func(_ context.Context, args []string) error {
			switch args[0] {
			case "layout":
				fmt.Fprint(a.out, schema.LayoutSchema())
			case "change":
				fmt.Fprint(a.out, schema.ChangeSchema())
			default:
				return usagef("no schema %q; use layout or change", args[0])
			}
			return nil
		}),
	}
}
