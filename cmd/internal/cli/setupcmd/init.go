// Package setupcmd holds the commands that set up a board and a machine, and check them.
package setupcmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type initOptions struct {
	template string
}

// NewInit returns `init`.
func NewInit(e *env.Env) *cobra.Command {
	opts := &initOptions{}
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Set up a board in this repository",
		Long:    "Write kangentic.json, or keep the one that is there, and add kangentic.local.json to .gitignore.",
		Example: "  kangentic init --template minimal",
		Args:    usage.Args(0, 0),
		RunE:    e.Run(opts.run),
	}
	cmd.Flags().StringVar(&opts.template, "template", string(schema.TemplateDefault),
		"the columns to start with: "+usage.Choices(schema.Templates()))
	complete.Flag(cmd, "template", complete.OneOf(schema.Templates()))
	return cmd
}

type initResult struct {
	Created     bool          `json:"created"`
	BoardBranch schema.Branch `json:"boardBranch"`
	Columns     []string      `json:"columns"`
}

func (o *initOptions) run(ctx context.Context, e *env.Env, _ []string) error {
	template := schema.Template(o.template)
	if !slices.Contains(schema.Templates(), template) {
		return usage.Errorf("unknown template %q; use one of %s", template, usage.Choices(schema.Templates()))
	}
	p, created, err := hooks.Init(ctx, e.ProjectOptions(), template)
	if err != nil {
		return err
	}
	defer p.Close()

	layout, warnings := p.Layout()
	e.WarnOfLayout(warnings...)
	result := initResult{Created: created, BoardBranch: p.BoardBranch()}
	for _, column := range layout.Columns {
		result.Columns = append(result.Columns, column.Name)
	}
	return e.Show(result, func() { printInit(e, p, result) })
}

func printInit(e *env.Env, p *hooks.Project, result initResult) {
	columns := strings.Join(result.Columns, ", ")
	if !result.Created {
		e.Linef("Kept %s. The columns are %s.", schema.LayoutFile, columns)
		p.MentionLayout()
		return
	}
	e.Linef("Wrote %s with the columns %s.", schema.LayoutFile, columns)
	e.Sayf("The board lives on branch %s. Add a task with `kangentic add TITLE`; "+
		"share it with `kangentic commit` and `git push`.", result.BoardBranch)
}
