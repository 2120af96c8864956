package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/demo"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) initCommand() *cobra.Command {
	var template string
	templates := strings.Join(convert[string](schema.Templates()), ", ")
	cmd := &cobra.Command{
		Use: "init", Short: "Set up a board in this repository", Args: arguments(0, 0),
		Long:    "Write kangentic.json, or keep the one that is there, and add kangentic.local.json to .gitignore.",
		Example: "  kangentic init --template minimal",
		RunE: run(func(ctx context.Context, _ []string) error {
			if !slices.Contains(schema.Templates(), schema.Template(template)) {
				return usagef("unknown template %q; use one of %s", template, templates)
			}
			p, created, err := hooks.Init(ctx, hooks.Options{Dir: ".", Notify: a.notice}, schema.Template(template))
			if err != nil {
				return err
			}
			defer p.Close()
			layout, warnings := p.Layout()
			a.warn(warnings)
			var names []string
			for _, column := range layout.Columns {
				names = append(names, column.Name)
			}
			result := struct {
				Created     bool          `json:"created"`
				BoardBranch schema.Branch `json:"boardBranch"`
				Columns     []string      `json:"columns"`
			}{created, p.BoardBranch(), names}
			return show(a, result, func() {
				if !created {
					a.linef("Kept %s. The columns are %s.", schema.LayoutFile, strings.Join(names, ", "))
					p.MentionLayout()
					return
				}
				a.linef("Wrote %s with the columns %s.", schema.LayoutFile, strings.Join(names, ", "))
				a.noticef("The board lives on branch %s. Add a task with `kangentic add TITLE`; share it with `kangentic commit` and `git push`.", p.BoardBranch())
			})
		}),
	}
	cmd.Flags().StringVar(&template, "template", string(schema.TemplateDefault), "the columns to start with: "+templates)
	completeFlag(cmd, "template", oneOf(schema.Templates()))
	return cmd
}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Watch the whole flow in a scratch repository", Args: arguments(0, 0),
		Long: "Make a scratch remote with two clones, and take a card from To Do to a teammate's board.\n" +
			"A built-in scripted agent does the work, so no account or agent CLI is needed.",
		Example: "  kangentic demo",
		RunE:    run(func(ctx context.Context, _ []string) error { return demo.Run(ctx) }),
	}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check git, the board and the agents", Args: arguments(0, 0), Example: "  kangentic doctor",
		RunE: run(func(ctx context.Context, _ []string) error {
			checks := hooks.Doctor(ctx, ".")
			err := show(a, checks, func() {
				paint := newPainter()
				colors := map[hooks.Health]string{hooks.Healthy: green, hooks.Warning: yellow, hooks.Broken: red}
				for _, check := range checks {
					fmt.Fprintln(a.out, paint.color(colors[check.Health], pad(string(check.Health), 8)), schema.OneLine(check.Name+": "+check.Detail))
				}
			})
			if err == nil && slices.ContainsFunc(checks, func(c hooks.Check) bool { return c.Health == hooks.Broken }) {
				err = errors.New("mend each problem above, then run `kangentic doctor` again")
			}
			return err
		}),
	}
}

func (a *app) agentsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "agents", Short: "Say which agent CLIs are installed, and how to get the others", Args: arguments(0, 0),
		Example: "  kangentic agents",
		RunE: run(func(ctx context.Context, _ []string) error {
			agents, err := hooks.Agents(ctx, ".")
			if err != nil {
				return err
			}
			return show(a, agents, func() {
				for _, agent := range agents {
					name := string(agent.Name)
					detail := strings.TrimSpace(agent.Version + " " + agent.Path)
					if agent.Default {
						name += " (default)"
					}
					if !agent.Installed {
						detail = agent.Problem
					}
					a.linef("%s  %s", pad(name, 20), detail)
				}
			})
		}),
	}
}
