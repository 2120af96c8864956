package handcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/launch"
)

// NewOpen returns `open`.
func NewOpen(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "open TASK",
		Short: "Open a task's worktree in your editor",
		Long: "Open a task's worktree in $VISUAL or $EDITOR. An editor with a window of its own, such as code or zed,\n" +
			"is not waited for. Any other gets the terminal until you leave it.",
		Example:           "  kangentic open k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Run(runOpen),
	}
}

func runOpen(ctx context.Context, e *env.Env, args []string) error {
	place, err := enter(ctx, e, args[0])
	if err != nil {
		return err
	}
	editor := launch.ChosenEditor()
	if editor.NeedsTerminal && !e.CanAsk() {
		return fmt.Errorf("%s needs a terminal; run this on one, or set VISUAL to an editor with a window, such as code",
			editor.Name)
	}
	// Standard output is for data.
	if err := editor.Open(place, launch.Terminal{In: e.Stdin, Out: e.Stderr, Err: e.Stderr}); err != nil {
		return err
	}
	return e.Show(place, func() {
		if editor.Windowed {
			e.Linef("Opened %s in %s.", place.Path, editor.Name)
		}
	})
}
