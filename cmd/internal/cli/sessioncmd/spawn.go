// Package sessioncmd holds the commands that start, steer and stop agents, and show what they and the automations did.
package sessioncmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type spawnOptions struct {
	spawn       hooks.Spawn
	description input.Description
	// attempts is nil unless its flag is given.
	attempts []string
	column   string
}

// NewSpawn returns `spawn`.
func NewSpawn(e *env.Env) *cobra.Command {
	opts := &spawnOptions{}
	cmd := &cobra.Command{
		Use:   "spawn [TASK]",
		Short: "Start or resume a task's agent",
		Long: "Start or resume a task's agent. A card in To Do first moves to the first column that runs agents.\n" +
			"On a branch other than the base, the task's worktree is cut from that branch, unless --base names one.\n" +
			"With no TASK, take the task that owns the current branch, or create one from --title.\n" +
			"With --attempts, the task waits while several agents try it, each on a card of its own; see `compare` and `pick`.",
		Example: "  kangentic spawn k3f9\n" + `  kangentic spawn --here --title "Finish this branch"` +
			"\n  kangentic spawn k3f9 --attempts claude,claude:opus,codex",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	opts.description.AddTo(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&opts.spawn.Title, "title", "t", "", "create a task with this `TITLE`")
	flags.StringVar((*string)(&opts.spawn.Agent), "agent", "", "run `AGENT`, whatever the column says")
	flags.StringVar((*string)(&opts.spawn.Base), "base", "", "start from `BRANCH`, and merge into it")
	flags.BoolVar(&opts.spawn.Here, "here", false, "run in the current checkout, and bind its branch to the task")
	flags.BoolVar(&opts.spawn.Fresh, "fresh", false, "start over from the base, on a new branch")
	usage.Exclusive(cmd, "here", "fresh")
	flags.StringSliceVar(&opts.attempts, "attempts", nil,
		"start an attempt with each of these `AGENTS`; an entry may be AGENT:MODEL, or a profile")
	flags.StringVar(&opts.column, "column", "", "start the attempts in `COLUMN`")
	for _, other := range []string{"agent", "here", "fresh"} {
		usage.Exclusive(cmd, "attempts", other)
	}
	return cmd
}

func (o *spawnOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	spawn := o.spawn
	spawn.Task = usage.Optional(args, 0)
	if spawn.Task != "" && spawn.Title != "" {
		return usage.Errorf("give either TASK or --title")
	}
	description, err := o.description.Read(e)
	if err != nil {
		return err
	}
	if description != "" && spawn.Title == "" {
		return usage.Errorf("a description is for a new task, so it needs --title")
	}
	spawn.Description = description
	if o.attempts != nil {
		return o.startAttempts(ctx, e, p, spawn)
	}
	if o.column != "" {
		return usage.Errorf("--column is for --attempts; `kangentic move TASK COLUMN` starts a task in a column")
	}
	spawned, err := p.Spawn(ctx, spawn)
	if err != nil {
		return err
	}
	return render.ShowMoved(e, spawned)
}
