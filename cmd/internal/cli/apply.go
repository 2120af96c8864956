package cli

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/gitboard/layout"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) applyCommand() *cobra.Command {
	var watch bool
	once := a.opening(false, func(ctx context.Context, p *hooks.Project, _ []string) error { return a.apply(ctx, p) })
	cmd := &cobra.Command{
		Use: "apply", Short: "Review a changed kangentic.json and put it in force", Args: arguments(0, 0),
		Long: "Show how kangentic.json differs from the layout in force, and ask. Saying yes also approves the\n" +
			"scripts, webhooks and permissions marked with \"!\".\n" +
			"With --watch and --yes, each change is applied, but only the board branch's version is approved.",
		Example: "  kangentic apply\n  kangentic apply --watch",
		RunE: func(cmd *cobra.Command, args []string) error {
			if watch {
				return run(func(ctx context.Context, _ []string) error { return a.watchLayout(ctx) })(cmd, args)
			}
			return once(cmd, args)
		},
	}
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "keep running, and follow both layout files")
	return cmd
}

func (a *app) apply(ctx context.Context, p *hooks.Project) error {
	proposal, err := p.Apply(ctx, func(proposal hooks.Proposal) error {
		a.warn(proposal.Warnings)
		if !a.json || !a.yes {
			for _, risk := range proposal.Approves {
				a.linef("! %s", risk.Description)
			}
			for _, change := range proposal.Changes {
				a.linef("  %s", change)
			}
		}
		return a.confirm("Apply this layout?")
	})
	if err != nil {
		return err
	}
	return show(a, proposal, func() {
		if proposal.Applied {
			a.linef("Applied %s.", schema.LayoutFile)
		} else {
			a.linef("The layout is up to date.")
		}
	})
}

func (a *app) watchLayout(ctx context.Context) error {
	var shown *schema.Layout
	var handled string // the version of the files that was last asked about or reported
	return hooks.WatchLayout(ctx, hooks.Options{Dir: ".", Notify: a.notice}, func(p *hooks.Project) error {
		if version := p.LayoutVersion(); version != handled {
			handled = version
			if err := a.handleChange(ctx, p); err != nil && !errors.Is(err, errDeclined) {
				return err
			}
		}
		current, _ := p.Layout()
		if shown == nil {
			a.noticef("Watching %s and %s. Ctrl-C stops.", schema.LayoutFile, schema.LocalLayoutFile)
		} else if !reflect.DeepEqual(current, *shown) {
			changes := layout.Difference(*shown, current)
			if err := show(a, current, func() { a.linef("In force now: %s", strings.Join(changes, "; ")) }); err != nil {
				return err
			}
		}
		shown = &current
		return a.out.Flush()
	})
}

func (a *app) handleChange(ctx context.Context, p *hooks.Project) (err error) {
	switch {
	case a.yes:
		err = p.ApplyUnattended()
	case canAsk() && p.LayoutApplicable():
		return a.apply(ctx, p)
	}
	p.MentionLayout()
	return err
}
