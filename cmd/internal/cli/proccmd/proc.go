// Package proccmd holds the commands for a task's background processes.
package proccmd

import (
	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

// New returns `proc` and the commands below it.
func New(e *env.Env) *cobra.Command {
	cmd := usage.Group(&cobra.Command{
		Use:   "proc",
		Short: "Run a dev server or a watcher for a task",
		Long: "Run a command in the background of a task's worktree. It outlives the task's agent,\n" +
			"and is stopped before the worktree is removed. NAME may be left out if the task has only one.",
		Example: "  kangentic proc start k3f9 -- npm run dev",
	})
	cmd.AddCommand(newStart(e), newList(e), newLogs(e), newStop(e), newRestart(e))
	return cmd
}

// processName is the optional argument that follows the task.
func processName(args []string) hooks.ProcessName { return hooks.ProcessName(usage.Optional(args, 1)) }
