package landcmd

import (
	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

// sharedOptions are the flags of both land and revert.
type sharedOptions struct {
	push, pull, local bool
	message           string
	noVerify          bool
}

func (o *sharedOptions) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&o.push, "push", false, "push the base too, never by force")
	flags.BoolVar(&o.pull, "pr", false, "open a pull request once the checks pass, and leave the base alone")
	flags.BoolVar(&o.local, "local", false, "move only this clone's base, whatever landVia says")
	flags.StringVarP(&o.message, "message", "m", "", "use `MESSAGE` for the commit")
	flags.BoolVar(&o.noVerify, "no-verify", false, "skip git's hooks, but never the checks")
	usage.Exclusive(cmd, "push", "pr", "local")
}

func (o *sharedOptions) options(e *env.Env) hooks.LandOptions {
	options := hooks.LandOptions{Message: o.message, NoVerify: o.noVerify}
	switch {
	case o.push:
		options.Via = schema.LandPush
	case o.pull:
		options.Via = schema.LandPR
	case o.local:
		options.Via = schema.LandLocal
	}
	options.Progress = func(progress hooks.LandProgress) {
		// A log needs no line for each step, but should say why nothing happens.
		if text := progress.Text(); text != "" && (e.StderrIsTerminal || progress.IsWait()) {
			e.Sayf("%s: %s…", progress.ShortID, schema.OneLine(text))
		}
	}
	return options
}

// printTask leaves the reason of a single task's failure to the command's error.
func printTask(e *env.Env, task hooks.LandedTask, withReason bool) {
	if e.JSON {
		return
	}
	const lines = 40
	for _, failure := range task.Checks.Failures() {
		if failure.Output != "" {
			e.Linef("$ %s", failure.Command)
			e.Block("  ", failure.Tail(lines))
		}
		if failure.OutputFile != "" && failure.Tail(lines) != failure.Tail(2*lines) {
			e.Linef("  More of it is in %s", failure.OutputFile)
		}
	}
	switch {
	case task.Succeeded():
		e.Linef("%s %s.", task.Name(), task.Sentence())
	case withReason:
		e.Linef("%s did not land: %s.", task.Name(), task.Sentence())
	}
	_ = e.Out.Flush() // the command's last flush reports a failure
}
