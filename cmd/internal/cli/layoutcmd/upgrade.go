package layoutcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type upgradeOptions struct {
	dryRun bool
}

func newUpgrade(e *env.Env) *cobra.Command {
	opts := &upgradeOptions{}
	cmd := &cobra.Command{
		Use:   "upgrade",
		Short: "Give the board columns that review, check and land",
		Long: "Make Code Review start a read-only reviewer, Testing run the checks and Merge land, as on a new board.\n" +
			"A column that is missing is added, and one that you have given a job of its own is left alone.\n" +
			"The changes are shown first.",
		Example: "  kangentic layout upgrade --dry-run\n  kangentic layout upgrade --yes",
		Args:    usage.Args(0, 0),
		RunE:    e.Opening(opts.run),
	}
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show the changes, and make none")
	return cmd
}

func (o *upgradeOptions) run(_ context.Context, e *env.Env, p *hooks.Project, _ []string) error {
	if o.dryRun {
		upgrade, err := p.Setup().PlanUpgrade()
		if err != nil {
			return err
		}
		return e.Show(upgrade, func() { printUpgrade(e, upgrade) })
	}

	upgrade, err := p.Setup().Upgrade(func(planned hooks.LayoutUpgrade) error {
		onlyJSON := e.JSON && e.Yes
		if !onlyJSON {
			printUpgrade(e, planned)
		}
		return e.Confirm("Upgrade the layout?")
	})
	if err != nil {
		return err
	}
	return e.Show(upgrade, func() {
		if !upgrade.Applied {
			printUpgrade(e, upgrade)
			return
		}
		e.Linef("Upgraded %s. Share it with `kangentic commit`.", schema.LayoutFile)
		if checks := p.Setup().Checks(); checks.State == hooks.NoChecks {
			e.Say(render.NoChecks(checks.Proposed))
		}
	})
}

func printUpgrade(e *env.Env, upgrade hooks.LayoutUpgrade) {
	if len(upgrade.Changes) == 0 {
		e.Linef("There is nothing to upgrade.")
	}
	for _, change := range upgrade.Changes {
		e.Linef("  %s", change)
	}
	for _, kept := range upgrade.Kept {
		e.Linef("  %s", kept)
	}
	if len(upgrade.Kept) > 0 {
		e.Say("`kangentic column edit` with --run-checks or --land gives a column one of those jobs.")
	}
}
