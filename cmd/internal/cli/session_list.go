package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) sessionsCommand() *cobra.Command {
	var allProjects bool
	here := a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
		return a.showSessions(p.Sessions(ctx, append(args, "")[0]))
	})
	everywhere := run(func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			return usagef("give either TASK or --all-projects")
		}
		return a.showSessions(hooks.AllSessions(ctx, a.notice))
	})
	cmd := &cobra.Command{
		Use: "sessions [TASK]", Short: "List agent sessions, yours and teammates'", Args: arguments(0, 1),
		Example: "  kangentic sessions --all-projects", ValidArgsFunction: completing(a.tasks()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if allProjects {
				return everywhere(cmd, args)
			}
			return here(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&allProjects, "all-projects", false, "your live and failed sessions in every repository")
	return cmd
}

func (a *app) showSessions(sessions []hooks.SessionPointer, err error) error {
	if err != nil {
		return err
	}
	return show(a, sessions, func() {
		if len(sessions) == 0 {
			a.notice("No sessions. `kangentic spawn TASK` starts one.")
		}
		var rows [][]string
		for _, s := range sessions {
			where := s.By.Name()
			state := string(s.State)
			if s.Local {
				where = cmp.Or(s.Project, "this clone")
			}
			if s.Local && s.State == schema.SessionSuspended && s.Title != "" {
				state += ", resumable"
			}
			if s.State == schema.SessionIdle && s.Reason != "" {
				state = stateWithReason(s.State, gitboard.Excerpt(s.Reason))
			}
			row := []string{s.ShortID, string(s.Agent), state, where, localTime(s.At), string(s.Session), cmp.Or(s.Title, "(not on the board)")}
			for i := range row {
				row[i] = schema.OneLine(row[i])
			}
			rows = append(rows, row)
		}
		a.table(rows)
	})
}
