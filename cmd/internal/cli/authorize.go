package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) authorizeCommand() *cobra.Command {
	var (
		lifetime time.Duration
		count    int
		remove   bool
	)
	cmd := &cobra.Command{
		Use: "authorize [PREFIX...]", Short: "Let agents run some commands without asking, or show what they may",
		Long: "Replace this clone's allowlist. When an agent asks to run a command that starts with a PREFIX, it is released and logged.\n" +
			"Any other command, and every compound one, waits for you. With no PREFIX, show the list and its releases.",
		Example: "  kangentic authorize \"go test\" \"git status\" --for 30m --count 20\n  kangentic authorize\n  kangentic authorize --clear",
		Args: func(cmd *cobra.Command, args []string) error {
			timed := cmd.Flags().Changed("for")
			counted := cmd.Flags().Changed("count")
			switch {
			case remove && len(args) > 0:
				return usagef("--clear takes no prefix")
			case (timed || counted) && len(args) == 0:
				return usagef("--for and --count need the prefixes that they limit")
			case timed && lifetime <= 0, counted && count <= 0:
				return usagef("--for and --count must be above zero; leave them out for no limit")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.reading(func(_ context.Context, p *hooks.Project, args []string) error {
			changes := remove || len(args) > 0
			if changes {
				if err := p.Authorize(args, lifetime, count); err != nil {
					return err
				}
			}
			authorization, err := p.Authorization()
			if err != nil {
				return err
			}
			return show(a, authorization, func() {
				a.printAllowlist(authorization)
				if !changes {
					a.printReleases(authorization.Releases)
				}
			})
		}),
	}
	cmd.Flags().DurationVar(&lifetime, "for", 0, "end it after this `DURATION`, such as 30m")
	cmd.Flags().IntVar(&count, "count", 0, "end it after `N` releases")
	cmd.Flags().BoolVar(&remove, "clear", false, "remove the allowlist")
	return cmd
}

func (a *app) printAllowlist(list hooks.Authorization) {
	switch list.State {
	case hooks.NoAllowlist:
		a.linef("No command is authorized.")
		return
	case hooks.AllowlistExpired:
		a.linef("Expired at %s, with %d released:", localTime(list.Until), list.Used)
	case hooks.AllowlistUsedUp:
		a.linef("Used up, with %d released:", list.Used)
	case hooks.AllowlistActive:
		until := "cleared"
		left := ""
		if !list.Until.IsZero() {
			until = fmt.Sprintf("%s (%s from now)", localTime(list.Until), time.Until(list.Until).Round(time.Second))
		}
		if list.Left != nil {
			left = fmt.Sprintf(", with %d of %d releases left", *list.Left, list.Count)
		}
		a.linef("Authorized until %s%s:", until, left)
	}
	for _, prefix := range list.Prefixes {
		a.linef("  %s", prefix)
	}
}

func (a *app) printReleases(releases []hooks.ReleasedCommand) {
	const listed = 20
	if len(releases) == 0 {
		return
	}
	earlier := max(len(releases)-listed, 0)
	rows := [][]string{{"RELEASED", "TASK", "AGENT", "COMMAND"}}
	for _, release := range releases[earlier:] {
		rows = append(rows, []string{localTime(release.At), string(release.Task), string(release.Agent), schema.OneLine(release.Command)})
	}
	a.linef("")
	a.table(rows)
	if earlier > 0 {
		a.linef("--json also lists the %d before these.", earlier)
	}
}
