package sessioncmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

type sessionsOptions struct {
	allProjects bool
}

// NewSessions returns `sessions`.
func NewSessions(e *env.Env) *cobra.Command {
	opts := &sessionsOptions{}
	cmd := &cobra.Command{
		Use:               "sessions [TASK]",
		Short:             "List agent sessions, yours and teammates'",
		Example:           "  kangentic sessions --all-projects",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              func(cmd *cobra.Command, args []string) error { return opts.choose(e)(cmd, args) },
	}
	cmd.Flags().BoolVar(&opts.allProjects, "all-projects", false, "your live and failed sessions in every repository")
	return cmd
}

// choose opens no board for --all-projects, which works outside a repository too.
func (o *sessionsOptions) choose(e *env.Env) env.RunE {
	if o.allProjects {
		return e.Run(runAllSessions)
	}
	return e.Reading(runSessions)
}

func runSessions(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	sessions, err := p.Sessions(ctx, usage.Optional(args, 0))
	if err != nil {
		return err
	}
	return e.Show(sessions, func() { printSessions(e, sessions) })
}

func runAllSessions(ctx context.Context, e *env.Env, args []string) error {
	if len(args) > 0 {
		return usage.Errorf("give either TASK or --all-projects")
	}
	sessions, err := hooks.AllSessions(ctx, e.Say)
	if err != nil {
		return err
	}
	return e.Show(sessions, func() { printSessions(e, sessions) })
}

func printSessions(e *env.Env, sessions []hooks.SessionPointer) {
	if len(sessions) == 0 {
		e.Say("No sessions. `kangentic spawn TASK` starts one.")
	}
	var rows [][]string
	for _, s := range sessions {
		where := s.By.Name()
		if s.Local {
			where = cmp.Or(s.Project, "this clone")
		}
		title := cmp.Or(s.Title, "(not on the board)")
		when := render.Time(s.At)
		row := render.OneLineEach(s.ShortID, string(s.Agent), stateOf(s), where, when, string(s.Session), title)
		rows = append(rows, row)
	}
	render.Table(e, rows)
}

func stateOf(s hooks.SessionPointer) string {
	onTheBoard := s.Title != ""
	switch {
	case s.State == schema.SessionSuspended && s.Local && onTheBoard:
		return string(s.State) + ", resumable"
	case s.State == schema.SessionIdle && s.Reason != "":
		return render.StateWithReason(s.State, gitboard.Excerpt(s.Reason))
	}
	return string(s.State)
}
