// Package workflowcmd holds the commands for workflows: sets of tasks that wait for each other.
package workflowcmd

import (
	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
)

// New returns `workflow` and the commands below it.
func New(e *env.Env) *cobra.Command {
	cmd := usage.Group(&cobra.Command{
		Use:   "workflow",
		Short: "Run tasks that wait for each other",
		Long: "A workflow starts each of its tasks once those that it waits for are done and merged, " +
			"and moves it along its route.",
		Example: `  kangentic workflow create Login
  kangentic workflow add login --title "Add the schema"
  kangentic workflow start login`,
	})
	cmd.AddCommand(
		newList(e), newShow(e),
		newCreate(e), newAdd(e), newRoute(e), newLink(e), newUnlink(e), newRemove(e),
		newStart(e), newPause(e), newResume(e),
		newDelete(e),
	)
	return cmd
}
