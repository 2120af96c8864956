// Package verifycmd holds the command that runs the team's checks on a task.
package verifycmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

// shownLines is how much of a failing check's output is printed without --full.
const shownLines = 40

type options struct {
	last, fix, full, background bool
}

// New returns `verify`.
func New(e *env.Env) *cobra.Command {
	opts := &options{}
	cmd := &cobra.Command{
		Use:   "verify TASK",
		Short: "Run the team's checks on a task's code",
		Long: "Run the team's checks on a task's code, uncommitted files included, and show the output of those that fail.\n" +
			"It exits with 0 only if they all pass. The result stays on the card until the code changes.",
		Example:           "  kangentic verify k3f9\n  kangentic verify k3f9 --fix\n  kangentic verify k3f9 --last --full",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().BoolVar(&opts.last, "last", false, "show the last run instead, once any that is under way has ended")
	cmd.Flags().BoolVar(&opts.fix, "fix", false, "give the failing output to the task's agent")
	cmd.Flags().BoolVar(&opts.full, "full", false, "show all the output that was kept, of every check")
	cmd.Flags().BoolVar(&opts.background, "background", false, "start the checks, and do not wait for them")
	usage.Exclusive(cmd, "background", "last")
	usage.Exclusive(cmd, "background", "fix")
	usage.Exclusive(cmd, "background", "full")
	return cmd
}

func (o *options) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if o.background {
		return start(ctx, e, p, args[0])
	}
	verified, err := o.results(ctx, e, p, args[0])
	if err != nil {
		return err
	}
	var fixErr error
	if o.fix && verified.Task.Work.Checks.Is(hooks.ChecksFailed) {
		var told hooks.ToldAuthor
		if told, fixErr = p.Verifier().Fix(ctx, string(verified.Task.ID)); fixErr == nil {
			verified.Told = &told
		}
	}
	showErr := e.Show(verified, func() { o.print(e, verified) })
	return errors.Join(o.failureOf(verified), fixErr, showErr)
}

func start(ctx context.Context, e *env.Env, p *hooks.Project, name string) error {
	started, err := p.Verifier().Start(ctx, name)
	if err != nil {
		return err
	}
	return e.Show(started, func() {
		e.Linef("Started the checks of %s.", render.Name(started.Task))
		e.Sayf("`kangentic verify %s --last` waits for the result.", started.Task.ShortID)
	})
}

func (o *options) results(ctx context.Context, e *env.Env, p *hooks.Project, name string) (hooks.Verified, error) {
	if o.last {
		return p.Verifier().Await(ctx, name)
	}
	return p.Verifier().Verify(ctx, name, func(step hooks.CheckProgress) {
		if step.Result == nil {
			e.Sayf("Running %s (%d of %d)…", step.Name, step.Number, step.Total)
		}
	})
}

func (o *options) print(e *env.Env, verified hooks.Verified) {
	paint := render.NewPainter(e)
	for _, result := range verified.Checks.Results {
		mark := paint.Color(render.Red, "✗")
		if result.Passed() {
			mark = paint.Color(render.Green, "✓")
		}
		took := paint.Faint("(" + result.Duration().String() + ")")
		fmt.Fprintln(e.Out, mark+" "+schema.OneLine(result.Line())+" "+took)
		o.printOutput(e, result)
	}
	task := verified.Task
	if verified.Checks.Is(hooks.ChecksPassed) {
		e.Linef("%s has passed its checks.", render.Name(task))
		if !task.Work.Checks.Is(hooks.ChecksPassed) {
			e.Linef("But its card says %s.", task.ChecksLine())
		}
	}
	if told := verified.Told; told != nil {
		e.Linef("Gave the output to %s, in %s.", told.Agent, told.Column)
		e.Sayf("Follow it with `kangentic attach %s` or `wait %[1]s`, and then verify again.", task.ShortID)
	}
}

func (o *options) printOutput(e *env.Env, result hooks.CheckResult) {
	switch {
	case result.Output == "":
	case o.full:
		e.Block("    ", strings.TrimRight(result.Output, "\n"))
	case !result.Passed():
		e.Block("    ", result.Tail(shownLines))
	}
}

// failureOf is nil only for checks that have passed.
func (o *options) failureOf(verified hooks.Verified) error {
	checks := verified.Checks
	name := render.Name(verified.Task)
	verify := schema.OpVerify.On(schema.TaskID(verified.Task.ShortID))
	switch {
	case checks.Is(hooks.ChecksPassed):
		return nil
	case !checks.Is(hooks.ChecksFailed):
		return schema.Errorf("%s has no result for its code as it is now: %s", name, checks.Detail)
	case checks.MergedWith != "":
		name += ", as merged with " + string(checks.MergedWith) + ","
	}
	if o.fix {
		return schema.Errorf("%s failed its checks", name)
	}
	return schema.Errorf("%s failed its checks; %s gives the output to its agent", name, verify.With("fix", ""))
}
