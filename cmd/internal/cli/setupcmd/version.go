package setupcmd

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/cli/version"
)

// NewVersion returns `version`.
func NewVersion(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and its commit",
		Example: "  kangentic version",
		Args:    usage.Args(0, 0),
		RunE:    func(*cobra.Command, []string) error { return runVersion(e) },
	}
}

func runVersion(e *env.Env) error {
	build := version.Current()
	commit := fmt.Sprintf("%.12s", cmp.Or(build.Commit, "unknown"))
	if build.Modified {
		commit += " with changes"
	}
	return e.Show(build, func() {
		e.Linef("kangentic %s (commit %s, storage format %d)", build.Version, commit, build.Format)
	})
}
