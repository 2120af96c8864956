package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/hooks"
)

func (a *app) answerCommand(approve bool) *cobra.Command {
	answer := hooks.Answer{Approve: approve}
	var gate, deletion bool
	cmd := &cobra.Command{
		Use: "approve TASK", Short: "Pass a card through its gate, or let an agent's request to delete it go through", Args: arguments(1, 1),
		Example: "  kangentic approve k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			var subject hooks.Subject
			answer.Task = args[0]
			if gate {
				subject = hooks.GateSubject
			} else if deletion {
				subject = hooks.DeleteSubject
			}
			answered, err := p.Answer(ctx, answer, subject)
			switch {
			case err != nil:
				return err
			case answered.Request == nil:
				return a.showMoved(answered.Moved)
			case approve:
				return a.showTask("Deleted", answered.Task, nil)
			default:
				return a.showTask("Kept", answered.Task, nil)
			}
		}),
	}
	if !approve {
		cmd.Use = "reject TASK"
		cmd.Short = "Send a card back from its gate, or turn down an agent's request to delete it"
		cmd.Example = `  kangentic reject k3f9 -m "The empty case has no test."`
		cmd.Flags().StringVarP(&answer.Reason, "message", "m", "", "say `WHY`, to the next agent and in a comment")
	}
	cmd.Flags().BoolVar(&gate, "gate", false, "answer only its gate")
	cmd.Flags().BoolVar(&deletion, "delete", false, "answer only the request to delete it")
	cmd.MarkFlagsMutuallyExclusive("gate", "delete")
	return cmd
}

func (a *app) retryCommand() *cobra.Command {
	var retry hooks.Retry
	cmd := &cobra.Command{
		Use: "retry TASK", Short: "Run a blocked card again", Args: arguments(1, 1),
		Example: "  kangentic retry k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			retry.Task = args[0]
			moved, err := p.Retry(ctx, retry)
			if err != nil || retry.NoSpawn {
				return a.showTask("Unblocked", moved.Task, err)
			}
			return a.showMoved(moved)
		}),
	}
	cmd.Flags().BoolVar(&retry.NoSpawn, "no-spawn", false, "only make it ready again, for a worker")
	cmd.Flags().BoolVar(&retry.Fresh, "fresh", false, "start over from the base, on a new branch")
	cmd.MarkFlagsMutuallyExclusive("no-spawn", "fresh")
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use: "cancel TASK", Short: "Give up a task, and those that wait for it", Args: arguments(1, 1),
		Long:    "Move a task to Done as cancelled, with every task that waits for it and has not started. Moving one back takes that off.",
		Example: `  kangentic cancel k3f9 -m "The API is going away."`, ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			canceled, err := p.Cancel(ctx, args[0], reason)
			if err != nil {
				return err
			}
			return show(a, canceled, func() {
				for _, task := range canceled {
					a.linef("Cancelled %s.", nameOf(task))
				}
			})
		}),
	}
	cmd.Flags().StringVarP(&reason, "message", "m", "", "say `WHY`")
	return cmd
}

func stageLine(task hooks.Task) string {
	switch task.Stage {
	case hooks.IsBlocked:
		return fmt.Sprintf("blocked: %s; `kangentic retry %s` runs it again", task.BlockedReason, task.ShortID)
	case hooks.AtGate:
		return fmt.Sprintf("waits for `kangentic approve %s` or `reject %[1]s`", task.ShortID)
	case hooks.ReadyToRun:
		return fmt.Sprintf("ready for a worker, or for `kangentic spawn %s`", task.ShortID)
	case hooks.Heading:
		return "moves to " + task.HeadingFor + " when it can"
	}
	return string(task.Stage)
}

func (a *app) printNeedsPerson(tasks []hooks.Task) {
	const listed = 10
	for _, task := range tasks[:min(len(tasks), listed)] {
		a.linef("%s in %s: %s.", nameOf(task), task.Column, stageLine(task))
	}
	if more := len(tasks) - listed; more > 0 {
		a.linef("%d more cards are blocked or waiting.", more)
	}
}
