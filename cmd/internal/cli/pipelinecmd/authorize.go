package pipelinecmd

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type authorizeOptions struct {
	lifetime time.Duration
	count    int
	clear    bool
}

// NewAuthorize returns `authorize`.
func NewAuthorize(e *env.Env) *cobra.Command {
	opts := &authorizeOptions{}
	cmd := &cobra.Command{
		Use:   "authorize [PREFIX...]",
		Short: "Let agents run some commands without asking, or show what they may",
		Long: "Replace this clone's allowlist. " +
			"When an agent asks to run a command that starts with a PREFIX, it is released and logged.\n" +
			"Any other command, and every compound one, waits for you. With no PREFIX, show the list and its releases.",
		Example: `  kangentic authorize "go test" "git status" --for 30m --count 20
  kangentic authorize
  kangentic authorize --clear`,
		Args:              opts.check,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().DurationVar(&opts.lifetime, "for", 0, "end it after this `DURATION`, such as 30m")
	cmd.Flags().IntVar(&opts.count, "count", 0, "end it after `N` releases")
	cmd.Flags().BoolVar(&opts.clear, "clear", false, "remove the allowlist")
	return cmd
}

func (o *authorizeOptions) check(cmd *cobra.Command, prefixes []string) error {
	timed := cmd.Flags().Changed("for")
	counted := cmd.Flags().Changed("count")
	limited := timed || counted
	switch {
	case o.clear && len(prefixes) > 0:
		return usage.Errorf("--clear takes no prefix")
	case limited && len(prefixes) == 0:
		return usage.Errorf("--for and --count need the prefixes that they limit")
	case timed && o.lifetime <= 0, counted && o.count <= 0:
		return usage.Errorf("--for and --count must be above zero; leave them out for no limit")
	}
	return nil
}

func (o *authorizeOptions) run(_ context.Context, e *env.Env, p *hooks.Project, prefixes []string) error {
	changes := o.clear || len(prefixes) > 0
	if changes {
		if err := p.Authorize(prefixes, o.lifetime, o.count); err != nil {
			return err
		}
	}
	authorization, err := p.Authorization()
	if err != nil {
		return err
	}
	return e.Show(authorization, func() {
		printAllowlist(e, authorization)
		if !changes {
			printReleases(e, authorization.Releases)
		}
	})
}

func printAllowlist(e *env.Env, list hooks.Authorization) {
	switch list.State {
	case hooks.NoAllowlist:
		e.Linef("No command is authorized.")
		return
	case hooks.AllowlistExpired:
		e.Linef("Expired at %s, with %d released:", render.Time(list.Until), list.Used)
	case hooks.AllowlistUsedUp:
		e.Linef("Used up, with %d released:", list.Used)
	case hooks.AllowlistActive:
		e.Linef("Authorized until %s:", describeLimits(list, e.Now()))
	}
	for _, prefix := range list.Prefixes {
		e.Linef("  %s", prefix)
	}
}

func describeLimits(list hooks.Authorization, now time.Time) string {
	limits := "cleared"
	if !list.Until.IsZero() {
		limits = fmt.Sprintf("%s (%s from now)", render.Time(list.Until), list.Until.Sub(now).Round(time.Second))
	}
	if list.Left != nil {
		limits += fmt.Sprintf(", with %d of %d releases left", *list.Left, list.Count)
	}
	return limits
}

func printReleases(e *env.Env, releases []hooks.ReleasedCommand) {
	const listed = 20
	if len(releases) == 0 {
		return
	}
	earlier := max(len(releases)-listed, 0)
	rows := [][]string{{"RELEASED", "TASK", "AGENT", "COMMAND"}}
	for _, release := range releases[earlier:] {
		row := render.OneLineEach(render.Time(release.At), string(release.Task), string(release.Agent), release.Command)
		rows = append(rows, row)
	}
	e.Linef("")
	render.Table(e, rows)
	if earlier > 0 {
		e.Linef("--json also lists the %d before these.", earlier)
	}
}
