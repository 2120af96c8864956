// Package pipelinecmd holds the commands that take a card through a pipeline, from its gates to its merge.
package pipelinecmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

type answerOptions struct {
	approve  bool
	reason   string
	gate     bool
	deletion bool
}

// NewApprove returns `approve`.
func NewApprove(e *env.Env) *cobra.Command {
	opts := &answerOptions{approve: true}
	cmd := &cobra.Command{
		Use:               "approve TASK",
		Short:             "Pass a card through its gate, land one that is offered, or let an agent delete it",
		Example:           "  kangentic approve k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	opts.addSubjectFlags(cmd)
	return cmd
}

// NewReject returns `reject`.
func NewReject(e *env.Env) *cobra.Command {
	opts := &answerOptions{}
	cmd := &cobra.Command{
		Use:               "reject TASK",
		Short:             "Send a card back from its gate or from landing, or turn down an agent's request to delete it",
		Example:           `  kangentic reject k3f9 -m "The empty case has no test."`,
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	cmd.Flags().StringVarP(&opts.reason, "message", "m", "", "say `WHY`, to the next agent and in a comment")
	opts.addSubjectFlags(cmd)
	return cmd
}

func (o *answerOptions) addSubjectFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.gate, "gate", false, "answer only its gate")
	cmd.Flags().BoolVar(&o.deletion, "delete", false, "answer only the request to delete it")
	usage.Exclusive(cmd, "gate", "delete")
}

func (o *answerOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	var subject hooks.Subject
	if o.gate {
		subject = hooks.GateSubject
	} else if o.deletion {
		subject = hooks.DeleteSubject
	}
	answer := hooks.Answer{Task: args[0], Approve: o.approve, Reason: o.reason, Commit: e.Yes}
	answered, err := p.Answer(ctx, answer, subject)
	if wantsCommit(e, answered.Landed) {
		answer.Task = string(answered.Landed.Task)
		answer.Commit = true
		answered, err = p.Answer(ctx, answer, hooks.GateSubject)
	}
	if err != nil {
		return err
	}
	if landed := answered.Landed; landed != nil {
		return e.Show(answered.Task, func() { e.Linef("%s %s.", landed.Name(), landed.Sentence()) })
	}
	if answered.Request == nil {
		return render.ShowMoved(e, answered.Moved)
	}
	if o.approve {
		return render.ShowTask(e, "Deleted", answered.Task)
	}
	return render.ShowTask(e, "Kept", answered.Task)
}

// wantsCommit asks about the uncommitted files that have stopped a landing. landing may be nil.
func wantsCommit(e *env.Env, landing *hooks.LandedTask) bool {
	if landing == nil || landing.Outcome != hooks.LandUncommitted || !e.CanAsk() {
		return false
	}
	return render.OfferCommit(e, landing.Subject, landing.Files)
}
