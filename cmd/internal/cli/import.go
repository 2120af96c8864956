package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) importCommand() *cobra.Command {
	options := hooks.ImportOptions{Stdin: os.Stdin, Map: map[string]string{}}
	shapes := hooks.ImportShapes()
	cmd := &cobra.Command{
		Use: "import FILE|DIR...", Short: "Add tasks from Backlog.md, GitHub issues, Markdown or an export", Args: arguments(1, math.MaxInt),
		Long: "Add the tasks of a Backlog.md project, of `gh issue list --json`, of Markdown files and\n" +
			"checklists, or of `kangentic export`; - is standard input. JSON Lines need only a title.\n\n" +
			"All are added or none, and no agent starts. A task that was imported before is skipped,\n" +
			"even if it has since been renamed or deleted.",
		Example: `  kangentic import backlog --dry-run
  kangentic import backlog --map 'Needs design=Planning'
  gh issue list --limit 1000 --json url,title,body,state,labels,assignees,comments | kangentic import -
  kangentic import TODO.md notes/tasks`,
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			options.Paths = args
			options.Progress = newProgress()
			result, err := p.Import(ctx, options)
			if err != nil {
				return fmt.Errorf("nothing was imported: %w", err)
			}
			return show(a, result, func() { a.printImported(result) })
		}),
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "list what would be added, and add nothing")
	cmd.Flags().Func("map", "put the tasks that have a status in a column, as `STATUS=COLUMN`; repeat for more", func(text string) error {
		at := strings.LastIndexByte(text, '=')
		status := strings.TrimSpace(text[:max(at, 0)])
		column := strings.TrimSpace(text[at+1:])
		if status == "" || column == "" {
			return errors.New("write it as STATUS=COLUMN")
		}
		options.Map[status] = column
		return nil
	})
	cmd.Flags().Func("as", "read each Markdown file as a `SHAPE`: one task, or a checklist of them", func(text string) error {
		options.As = hooks.ImportShape(strings.ToLower(text))
		if !slices.Contains(shapes, options.As) {
			return errors.New("use task or checklist")
		}
		return nil
	})
	completeFlag(cmd, "as", oneOf(shapes))
	return cmd
}

func (a *app) printImported(result hooks.Imported) {
	var rows [][]string
	var places []string
	counts := map[string]int{}
	workflows := 0
	for _, task := range result.Tasks {
		rows = append(rows, []string{string(task.ID), schema.OneLine(cmp.Or(task.Column, "(workflow)")), schema.OneLine(task.Title)})
		place := task.Column
		if place == "" {
			workflows++
			continue
		} else if task.Status != "" {
			place += fmt.Sprintf(" (from %q)", task.Status)
		}
		counts[place]++
		if counts[place] == 1 {
			places = append(places, place)
		}
	}
	imported := "Imported"
	skipped := "Skipped"
	what := gitboard.Count(result.Imported-workflows, "task")
	if workflows > 0 {
		what += " and " + gitboard.Count(workflows, "workflow")
	}
	if result.DryRun {
		imported = "Would import"
		skipped = "Would skip"
		a.table(rows)
	}
	a.linef("%s %s.", imported, what)
	for _, place := range places {
		a.linef("  %d in %s", counts[place], place)
	}
	if result.Skipped > 0 {
		a.linef("%s %d that the board already has.", skipped, result.Skipped)
	}
}
