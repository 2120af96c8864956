package setupcmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

// NewDoctor returns `doctor`.
func NewDoctor(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check git, the board and the agents",
		Example: "  kangentic doctor",
		Args:    usage.Args(0, 0),
		RunE:    e.Run(runDoctor),
	}
}

func runDoctor(ctx context.Context, e *env.Env, _ []string) error {
	checks := hooks.Doctor(ctx, ".")
	if err := e.Show(checks, func() { printChecks(e, checks) }); err != nil {
		return err
	}
	if slices.ContainsFunc(checks, func(check hooks.Check) bool { return check.Health == hooks.Broken }) {
		return errors.New("mend each problem above, then run `kangentic doctor` again")
	}
	return nil
}

func printChecks(e *env.Env, checks []hooks.Check) {
	paint := render.NewPainter(e)
	colors := map[hooks.Health]string{
		hooks.Healthy: render.Green,
		hooks.Warning: render.Yellow,
		hooks.Broken:  render.Red,
	}
	for _, check := range checks {
		health := paint.Color(colors[check.Health], render.Pad(string(check.Health), 8))
		fmt.Fprintln(e.Out, health, schema.OneLine(check.Name+": "+check.Detail))
	}
}
