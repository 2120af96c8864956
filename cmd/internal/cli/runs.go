package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) runsCommand() *cobra.Command {
	var limit int
	var output bool
	cmd := &cobra.Command{
		Use: "runs [TASK]", Short: "Show what automations did, and why some were skipped", Args: arguments(0, 1),
		Example: "  kangentic runs k3f9 --output", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			runs, err := p.Runs(ctx, append(args, "")[0])
			if err != nil {
				return err
			}
			if limit > 0 {
				runs = runs[max(len(runs)-limit, 0):]
			}
			return show(a, runs, func() {
				if len(runs) == 0 {
					a.notice("No automation has run in this clone.")
				}
				for _, run := range runs {
					a.printRun(run, output || run.Status == hooks.RunFailed)
				}
			})
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 0, "only the latest `N` runs")
	cmd.Flags().BoolVar(&output, "output", false, "show what scripts printed, also those that succeeded")
	return cmd
}

func (a *app) printRun(run hooks.Run, withOutput bool) {
	line := fmt.Sprintf("%s %s %-11s %q (%s, %s)", localTime(run.At), run.ShortID, run.Status, run.Name, run.Column, run.Trigger)
	if run.Detail != "" {
		line += ": " + run.Detail
	}
	a.linef("%s", line)
	if withOutput && run.Output != "" {
		a.block("    ", run.Output)
	}
}

func (a *app) automationRunCommand() *cobra.Command {
	var column string
	cmd := &cobra.Command{
		Use: "run TASK NAME", Short: "Run an automation for a task now, whatever its guards say", Args: arguments(2, 2),
		Example: `  kangentic automation run k3f9 "Ping the channel"`, ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			run, err := p.RunAutomation(ctx, args[0], args[1], column)
			if err != nil {
				return err
			}
			if err = show(a, run, func() { a.printRun(run, true) }); err == nil && (run.Status == hooks.RunFailed || run.Status == hooks.RunSkipped) {
				err = fmt.Errorf("%q did not succeed", run.Name)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&column, "column", "", "the `COLUMN` that has it, if not the task's own")
	completeFlag(cmd, "column", a.columns())
	return cmd
}

func (a *app) notificationsCommand() *cobra.Command {
	var thenClear bool
	cmd := &cobra.Command{
		Use: "notifications [clear]", Short: "List what agents and automations want you to know", Example: "  kangentic notifications --clear",
		Args: cobra.MatchAll(arguments(0, 1), cobra.OnlyValidArgs), ValidArgs: []string{"clear"},
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			notifications, err := p.Notifications(ctx, thenClear || slices.Contains(args, "clear"))
			if err != nil {
				return err
			}
			return show(a, notifications, func() {
				if len(notifications) == 0 {
					a.notice("No notifications.")
				}
				for _, n := range notifications {
					a.linef("%s %s %s", localTime(n.At), n.Task, n.Title)
					a.block("    ", n.Body)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&thenClear, "clear", false, "forget them after listing them")
	return cmd
}

// pinFlags adds the flags that pin a task's settings, and returns those that were given.
func pinFlags(cmd *cobra.Command) func() schema.Pins {
	flags := map[schema.Pin]string{
		schema.PinAgent: "agent", schema.PinModel: "model", schema.PinEffort: "effort", schema.PinPermission: "permission-mode", schema.PinProfile: "profile",
	}
	for pin, name := range flags {
		cmd.Flags().String(name, "", fmt.Sprintf("pin the task's %s, whatever its column says; empty unpins it", pin))
	}
	completeFlag(cmd, flags[schema.PinPermission], oneOf(schema.PermissionModes()))
	return func() schema.Pins {
		pins := schema.Pins{}
		for pin, name := range flags {
			if flag := cmd.Flags().Lookup(name); flag.Changed {
				pins[pin] = flag.Value.String()
			}
		}
		return pins
	}
}
