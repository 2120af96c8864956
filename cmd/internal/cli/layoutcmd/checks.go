package layoutcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

// NewChecks returns `checks` and the commands below it.
func NewChecks(e *env.Env) *cobra.Command {
	group := usage.Group(&cobra.Command{
		Use:     "checks",
		Short:   "List and edit the checks that work must pass to land",
		Example: "  kangentic checks",
	})
	group.RunE = e.Reading(runChecksList)
	group.AddCommand(
		&cobra.Command{
			Use:     "list",
			Aliases: []string{"ls"},
			Short:   "List the checks in force",
			Example: "  kangentic checks list --json",
			Args:    usage.Args(0, 0),
			RunE:    group.RunE,
		},
		newChecksAdd(e),
		&cobra.Command{
			Use:               "remove CHECK",
			Aliases:           []string{"rm"},
			Short:             "Remove a check",
			Example:           "  kangentic checks remove lint",
			Args:              usage.Args(1, 1),
			ValidArgsFunction: completeOperands(e, []operand{{choices: checkNames}}),
			RunE:              e.Writing(runChecksRemove),
		},
	)
	return group
}

func runChecksList(_ context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	list := p.Setup().Checks()
	return e.Show(list, func() {
		var rows [][]string
		for _, check := range list.Checks {
			note := ""
			if check.Unapproved {
				note = needsApproval
			}
			limit := fmt.Sprintf("%.0f min", check.Timeout().Minutes())
			rows = append(rows, render.OneLineEach(check.Name, limit, note, check.Command))
		}
		render.Table(e, rows)
		switch {
		case list.Refusal != "":
			e.Sayf("Nothing can land: %s.", list.Refusal)
		case list.State == hooks.NoChecks:
			e.Say(render.NoChecks(list.Proposed))
		}
	})
}

type checksAddOptions struct {
	check schema.Check
}

func newChecksAdd(e *env.Env) *cobra.Command {
	opts := &checksAddOptions{}
	cmd := &cobra.Command{
		Use:   "add [NAME] [COMMAND]",
		Short: "Add a check",
		Long: "Add a shell command that work must pass before it lands, and approve it in this clone.\n" +
			"With no arguments, a board that has no checks is offered the project's own test command.",
		Example: "  kangentic checks add tests 'go test ./...'\n" +
			"  kangentic checks add lint --command 'make lint' --timeout-minutes 2",
		Args:              usage.Args(0, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVar(&opts.check.Command, "command", "", "the shell `COMMAND` to run")
	cmd.Flags().IntVar(&opts.check.TimeoutMinutes, "timeout-minutes", 0, "the `MINUTES` that it may take; 10 by default")
	return cmd
}

func (o *checksAddOptions) run(_ context.Context, e *env.Env, p *hooks.Project, args []string) error {
	check, err := o.checkFrom(e, p, args)
	if err != nil {
		return err
	}
	added, err := p.Setup().AddCheck(check)
	if err != nil {
		return err
	}
	return e.Show(added, func() { e.Linef("Added check %q.", added.Name) })
}

func (o *checksAddOptions) checkFrom(e *env.Env, p *hooks.Project, args []string) (schema.Check, error) {
	check := o.check
	switch {
	case len(args) == 2 && check.Command != "":
		return check, usage.Errorf("give the command once, as an argument or with --command")
	case len(args) == 2:
		check.Name = args[0]
		check.Command = args[1]
		return check, nil
	case len(args) == 1 && check.Command != "":
		check.Name = args[0]
		return check, nil
	}
	proposed := p.Setup().Checks().Proposed
	if len(args) > 0 || check.Command != "" || proposed == nil {
		return check, usage.Errorf("give the check's name and its command, as in `kangentic checks add tests 'make test'`")
	}
	proposed.TimeoutMinutes = check.TimeoutMinutes
	return *proposed, e.Confirm(render.CheckQuestion(*proposed))
}

func runChecksRemove(_ context.Context, e *env.Env, p *hooks.Project, args []string) error {
	removed, err := p.Setup().RemoveCheck(args[0])
	if err != nil {
		return err
	}
	return e.Show(removed, func() { e.Linef("Removed check %q.", removed.Name) })
}

func checkNames(p *hooks.Project, _ []string) []string {
	layout, _ := p.Layout()
	return namesOf(layout.Checks, func(check schema.Check) string { return check.Name })
}
