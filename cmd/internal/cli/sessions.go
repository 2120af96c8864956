package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/adapters/session"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) spawnCommand() *cobra.Command {
	var spawn hooks.Spawn
	var text description
	cmd := &cobra.Command{
		Use: "spawn [TASK]", Short: "Start or resume a task's agent", Args: arguments(0, 1), ValidArgsFunction: completing(a.tasks()),
		Long: "Start or resume a task's agent. A card in To Do first moves to the first column that runs agents.\n" +
			"On a branch other than the base, the task's worktree is cut from that branch.\n" +
			"With no TASK, take the task that owns the current branch, or create one from --title.",
		Example: "  kangentic spawn k3f9\n" + `  kangentic spawn --here --title "Finish this branch"`,
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) (err error) {
			spawn.Task = append(args, "")[0]
			if spawn.Task != "" && spawn.Title != "" {
				return usagef("give either TASK or --title")
			}
			if spawn.Description, err = text.read(); err != nil {
				return err
			}
			if spawn.Description != "" && spawn.Title == "" {
				return usagef("a description is for a new task, so it needs --title")
			}
			spawned, err := p.Spawn(ctx, spawn)
			if err != nil {
				return err
			}
			return a.showMoved(spawned)
		}),
	}
	text.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&spawn.Title, "title", "t", "", "create a task with this `TITLE`")
	flags.StringVar((*string)(&spawn.Agent), "agent", "", "run `AGENT`, whatever the column says")
	flags.BoolVar(&spawn.Here, "here", false, "run in the current checkout, and bind its branch to the task")
	flags.BoolVar(&spawn.Fresh, "fresh", false, "start over from the base, on a new branch")
	cmd.MarkFlagsMutuallyExclusive("here", "fresh")
	return cmd
}

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach TASK", Short: "Use a task's agent in this terminal; " + session.DetachKey + " detaches", Args: arguments(1, 1),
		Example: "  kangentic attach k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
				return errors.New("attach needs a terminal; `kangentic peek` and `kangentic send` work without one")
			}
			a.noticef("%s detaches and leaves the agent running.", session.DetachKey)
			detached, err := p.Attach(ctx, args[0], os.Stdin, os.Stdout)
			if detached {
				a.notice("Detached. The agent keeps running.")
			} else if err == nil {
				a.notice("The session has ended.")
			}
			return err
		}),
	}
}

func (a *app) peekCommand() *cobra.Command {
	return &cobra.Command{
		Use: "peek TASK", Short: "Print what a task's agent has on its screen", Args: arguments(1, 1),
		Example: "  kangentic peek k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			screen, err := p.Peek(ctx, args[0])
			if err != nil {
				return err
			}
			result := struct {
				Screen string `json:"screen"`
			}{screen}
			return show(a, result, func() { a.block("", strings.TrimRight(screen, "\n")) })
		}),
	}
}

// within limits a wait, if the person gave a time.
func within(ctx context.Context, timeout time.Duration, outcome string, wait func(context.Context) (hooks.Task, error)) (hooks.Task, error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	task, err := wait(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("timed out after %s: %s; `kangentic show` says how it stands", timeout, outcome)
	}
	return task, err
}

func (a *app) sendCommand() *cobra.Command {
	var file string
	var whenIdle bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use: "send TASK TEXT", Short: "Send a message to a task's agent", Args: arguments(1, 2), ValidArgsFunction: completing(a.tasks()),
		Long:    "Submit a message once. It is held until the agent can take it, and never typed at a permission prompt.",
		Example: `  kangentic send k3f9 "Add a test for the empty case."`,
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			text, err := textOrFile(args, file)
			if err != nil {
				return err
			}
			task, err := within(ctx, timeout, "the agent has not taken the message", func(ctx context.Context) (hooks.Task, error) {
				if whenIdle {
					return p.Send(ctx, args[0], text, session.WhenIdle)
				}
				return p.Send(ctx, args[0], text, session.Now)
			})
			return a.showTask("Sent to", task, err)
		}),
	}
	cmd.Flags().BoolVar(&whenIdle, "when-idle", false, "wait for the agent's turn to end, even if it could take the message now")
	cmd.Flags().StringVarP(&file, "file", "F", "", "read the message from `FILE`; - is standard input")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "give up after this long, such as 30s")
	return cmd
}

func (a *app) waitCommand() *cobra.Command {
	var stateNames []string
	var column string
	var timeout time.Duration
	cmd := &cobra.Command{
		Use: "wait TASK", Short: "Wait for a task's agent, or for its card to reach a column", Args: arguments(1, 1),
		Long:    "With no flag, wait until the agent is idle, is waiting for a person, or has exited with status 0.\nFail if the session ends in another state.",
		Example: "  kangentic wait k3f9 --state idle --timeout 10m", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			states := convert[schema.SessionState](stateNames)
			known := func(state schema.SessionState) bool { return slices.Contains(schema.SessionStates(), state) }
			if unknown := slices.DeleteFunc(slices.Clone(states), known); len(unknown) > 0 {
				return usagef("unknown state %q; use %s", unknown[0], strings.Join(convert[string](schema.SessionStates()), ", "))
			}
			if len(states) == 0 {
				states = []schema.SessionState{schema.SessionIdle, schema.SessionWaiting, schema.SessionExited}
			}
			task, err := within(ctx, timeout, "the task has not got there", func(ctx context.Context) (hooks.Task, error) {
				if column != "" {
					return p.WaitForColumn(ctx, args[0], column)
				}
				return p.WaitForState(ctx, args[0], states)
			})
			if err != nil {
				return err
			}
			return show(a, task, func() {
				if column != "" || task.Session == nil {
					a.linef("%s is in %s.", nameOf(task), task.Column)
					return
				}
				a.linef("%s: %s", nameOf(task), stateWithReason(task.Session.State, task.Session.Reason))
				if task.Session.LastMessage != "" {
					a.block("  ", task.Session.LastMessage)
				}
			})
		}),
	}
	cmd.Flags().StringSliceVar(&stateNames, "state", nil, "wait for the session to be in `STATE`; several can be given, with commas")
	cmd.Flags().StringVar(&column, "column", "", "wait for the card to be in `COLUMN`")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "give up after this long, such as 30s")
	cmd.MarkFlagsMutuallyExclusive("state", "column")
	completeFlag(cmd, "state", oneOf(schema.SessionStates()))
	completeFlag(cmd, "column", a.columns())
	return cmd
}

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pause TASK", Short: "Stop a task's agent and keep its conversation", Args: arguments(1, 1),
		Long:    "Stop a task's agent. Its worktree and conversation stay, and no move starts it again until you resume it.",
		Example: "  kangentic pause k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			task, err := p.Pause(ctx, args[0])
			if err == nil && task.CreatedAt.IsZero() && task.Worktree != "" {
				defer a.noticef("Its card is no longer on the board. Its worktree stays at %s.", task.Worktree)
			}
			return a.showTask("Paused", task, err)
		}),
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "resume TASK", Short: "Continue a task's suspended conversation", Args: arguments(1, 1),
		Example: "  kangentic resume k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			resumed, err := p.Resume(ctx, args[0])
			if err != nil {
				return err
			}
			return a.showMoved(resumed)
		}),
	}
}

func (a *app) cancelRetryCommand() *cobra.Command {
	return &cobra.Command{
		Use: "cancel-retry TASK", Short: "Call off the automatic retry of a turn that Codex had no capacity for", Args: arguments(1, 1),
		Example: "  kangentic cancel-retry k3f9", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			task, err := p.CancelRetry(ctx, args[0])
			return a.showTask("Cancelled the retry of", task, err)
		}),
	}
}

func (a *app) activityCommand() *cobra.Command {
	var message, task string
	activities := []session.Activity{session.ActivityRunning, session.ActivityWaiting, session.ActivityDone, session.ActivityFailed}
	cmd := &cobra.Command{
		Use: "activity STATE", Short: "Report what an agent is doing; for custom agents", Args: arguments(1, 1),
		Long:    "STATE is running, waiting, done or failed. `done --message TEXT` ends a turn with TEXT as its reply.",
		Example: `  kangentic activity done --message "All tests pass."`, ValidArgsFunction: completing(oneOf(activities)),
		RunE: a.opening(false, func(ctx context.Context, p *hooks.Project, args []string) error {
			activity, err := session.ParseActivity(args[0])
			if err != nil {
				return usageError{err}
			}
			return p.Activity(ctx, task, activity, message)
		}),
	}
	cmd.Flags().StringVarP(&message, "message", "m", "", "the reply or the reason, as `TEXT`")
	cmd.Flags().StringVar(&task, "task", "", "report for `TASK`, from outside its session")
	return cmd
}
