package handcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/launch"
	"kangentic/hooks"
)

// These are a shell's exit codes for a command that it cannot start.
const (
	exitCannotRun = 126
	exitNotFound  = 127
)

// NewExec returns `exec`.
func NewExec(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "exec TASK [-- COMMAND...]",
		Short: "Run a command, or your shell, in a task's worktree",
		Long: "Run a command in a task's worktree, with the task's environment. On a terminal, no COMMAND means your shell.\n" +
			"The output and the exit code are the command's own. The code is 127 if there is no such command,\n" +
			"126 if it cannot be run, and 1 if the task has no worktree.",
		Example: "  kangentic exec k3f9 -- npm test\n  kangentic exec k3f9 -- sh -c 'git status | head'",
		Args: func(cmd *cobra.Command, args []string) error {
			wantsShell := len(args) == 1 && e.StdinIsTerminal
			hasCommand := cmd.ArgsLenAtDash() == 1 && len(args) > 1
			if !wantsShell && !hasCommand {
				return usage.Errorf("give one TASK, then `--`, then the command")
			}
			return nil
		},
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Run(runExec),
	}
}

func runExec(ctx context.Context, e *env.Env, args []string) error {
	place, err := enter(ctx, e, args[0])
	if err != nil {
		return err
	}
	argv := args[1:]
	if len(argv) == 0 {
		argv = []string{launch.Shell()}
	}
	err = launch.Become(place, argv)
	if launch.IsMissing(err) {
		return env.Exit{Code: exitNotFound, Err: fmt.Errorf(
			"there is no command %q in %s or on its PATH; run a line of shell as `sh -c 'LINE'`", argv[0], place.Path)}
	}
	return env.Exit{Code: exitCannotRun, Err: fmt.Errorf("run %q: %w", argv[0], err)}
}

// enter closes the project before it returns, since the program that follows may run for hours.
func enter(ctx context.Context, e *env.Env, task string) (hooks.Workplace, error) {
	p, err := hooks.Open(ctx, e.ProjectOptions())
	if err != nil {
		return hooks.Workplace{}, err
	}
	defer p.Close()
	return p.Workplaces().Enter(ctx, task)
}
