package proccmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// addTimeout declares how long to wait for a process to be ready.
func addTimeout(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().DurationVar(timeout, "timeout", time.Minute,
		"stop it if it is not ready after this long; 0 waits for ever")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *timeout < 0 {
			return usage.Errorf("--timeout cannot be negative")
		}
		return nil
	}
}

type startOptions struct {
	process hooks.NewProcess
	timeout time.Duration
}

func newStart(e *env.Env) *cobra.Command {
	opts := &startOptions{}
	cmd := &cobra.Command{
		Use:   "start TASK -- COMMAND...",
		Short: "Start a process in a task's worktree, and wait until it is ready",
		Example: "  kangentic proc start k3f9 --name web --ready-port 5173 -- npm run dev\n" +
			"  kangentic proc start k3f9 --ready-pattern 'Watching for' -- npx tsc --watch",
		Args:              opts.check,
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&opts.process.Name), "name", "", "call it `NAME`, and not after its program")
	flags.StringVar(&opts.process.ReadyPattern, "ready-pattern", "",
		"it is ready when a line of its output matches `REGEXP`")
	flags.IntVar(&opts.process.ReadyPort, "ready-port", 0, "it is ready when `PORT` takes connections on this machine")
	usage.Exclusive(cmd, "ready-pattern", "ready-port")
	addTimeout(cmd, &opts.timeout)
	return cmd
}

func (o *startOptions) check(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
		return usage.Errorf("give one TASK, then `--`, then the command")
	}
	if cmd.Flags().Changed("ready-port") && o.process.ReadyPort == 0 {
		return usage.Errorf("--ready-port cannot be 0; for a server that picks its own port, use --ready-pattern")
	}
	return nil
}

func (o *startOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	process := o.process
	process.Command = args[1:]
	started, err := p.StartProcess(ctx, args[0], process, o.timeout)
	if err != nil {
		return err
	}
	return showProcess(e, started)
}

type restartOptions struct {
	timeout time.Duration
}

func newRestart(e *env.Env) *cobra.Command {
	opts := &restartOptions{}
	cmd := &cobra.Command{
		Use:               "restart TASK [NAME]",
		Short:             "Start a process again with the same command",
		Example:           "  kangentic proc restart k3f9 web",
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	addTimeout(cmd, &opts.timeout)
	return cmd
}

func (o *restartOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	restarted, err := p.RestartProcess(ctx, args[0], processName(args), o.timeout)
	if err != nil {
		return err
	}
	return showProcess(e, restarted)
}

func newStop(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "stop TASK [NAME]",
		Short:             "Stop a process and all that it started",
		Example:           "  kangentic proc stop k3f9 web",
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runStop),
	}
}

func runStop(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	stopped, err := p.StopProcess(ctx, args[0], processName(args))
	if err != nil {
		return err
	}
	return showProcess(e, stopped)
}
