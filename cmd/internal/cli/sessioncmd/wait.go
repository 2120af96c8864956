package sessioncmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type waitOptions struct {
	states  []string
	column  string
	timeout timeout
}

// NewWait returns `wait`.
func NewWait(e *env.Env) *cobra.Command {
	opts := &waitOptions{}
	cmd := &cobra.Command{
		Use:   "wait TASK",
		Short: "Wait for a task's agent, or for its card to reach a column",
		Long: "With no flag, wait until the agent is idle, is waiting for a person, or has exited with status 0.\n" +
			"Fail if the session ends in another state. If a workflow has yet to start the task, wait for that first.",
		Example:           "  kangentic wait k3f9 --state idle --timeout 10m",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().StringSliceVar(&opts.states, "state", nil,
		"wait for the session to be in `STATE`; several can be given, with commas")
	cmd.Flags().StringVar(&opts.column, "column", "", "wait for the card to be in `COLUMN`")
	opts.timeout.addTo(cmd)
	usage.Exclusive(cmd, "state", "column")
	complete.Flag(cmd, "state", complete.OneOf(schema.SessionStates()))
	complete.Flag(cmd, "column", complete.Columns(e))
	return cmd
}

func (o *waitOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	ctx, cancel := o.timeout.apply(ctx)
	defer cancel()
	task, err := o.wait(ctx, p, args[0])
	if err != nil {
		return o.timeout.explain(err, "the task has not got there")
	}
	return e.Show(task, func() { o.print(e, task) })
}

func (o *waitOptions) wait(ctx context.Context, p *hooks.Project, task string) (hooks.Task, error) {
	if o.column != "" {
		return p.WaitForColumn(ctx, task, o.column)
	}
	states, err := parseStates(o.states)
	if err != nil {
		return hooks.Task{}, err
	}
	return p.WaitForState(ctx, task, states)
}

func parseStates(names []string) ([]schema.SessionState, error) {
	if len(names) == 0 {
		return []schema.SessionState{schema.SessionIdle, schema.SessionWaiting, schema.SessionExited}, nil
	}
	states := make([]schema.SessionState, len(names))
	for i, name := range names {
		states[i] = schema.SessionState(name)
		if !slices.Contains(schema.SessionStates(), states[i]) {
			return nil, usage.Errorf("unknown state %q; use %s", name, usage.Choices(schema.SessionStates()))
		}
	}
	return states, nil
}

func (o *waitOptions) print(e *env.Env, task hooks.Task) {
	if o.column != "" || task.Session == nil {
		e.Linef("%s is in %s.", render.Name(task), task.Column)
		return
	}
	e.Linef("%s: %s", render.Name(task), render.StateWithReason(task.Session.State, task.Session.Reason))
	if task.Session.LastMessage != "" {
		e.Block("  ", task.Session.LastMessage)
	}
}
