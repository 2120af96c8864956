package taskcmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/input"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type commentOptions struct {
	file  string
	at    string
	old   bool
	reply string
	// given reports whether a flag was given, even with an empty value.
	given func(name string) bool
}

// NewComment returns `comment`.
func NewComment(e *env.Env) *cobra.Command {
	opts := &commentOptions{}
	cmd := &cobra.Command{
		Use:   "comment TASK TEXT",
		Short: "Comment on a task, or on a line of its work",
		Long: "Comment on a task. Its agent is told once it is idle.\n\n" +
			"With --at, open a thread on a line or a range of the task's work, committed or not. With --reply, answer one.\n" +
			"The agent gets those only when you send them together, with `kangentic review TASK --send`.",
		Example:           `  kangentic comment k3f9 "Only under load."`,
		Args:              usage.Args(1, 2),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Writing(opts.run),
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.file, "file", "F", "", "read the comment from `FILE`; - is standard input")
	flags.StringVar(&opts.at, "at", "", "comment on `FILE:LINE`, or on FILE:FIRST-LAST")
	flags.BoolVar(&opts.old, "old", false, "with --at, count lines in the code that the work started from")
	flags.StringVar(&opts.reply, "reply", "", "answer the thread with this `ID`")
	opts.given = flags.Changed
	usage.Exclusive(cmd, "at", "reply")
	complete.FlagAfterArgs(cmd, "reply", func(args []string) complete.Completer { return complete.Threads(e, args) })
	return cmd
}

func (o *commentOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	if o.old && !o.given("at") {
		return usage.Errorf("--old needs --at FILE:LINE")
	}
	text, err := input.TextOrFile(e, args, o.file)
	if err != nil {
		return err
	}
	if o.given("at") {
		return o.openThread(ctx, e, p, args[0], text)
	}
	if o.given("reply") {
		thread, err := p.Threads().Reply(ctx, args[0], o.reply, text)
		if err != nil {
			return err
		}
		return e.Show(thread, func() { e.Linef("Replied in thread %s, on %s", thread.ShortID, thread.Label()) })
	}
	task, err := p.Comment(ctx, args[0], text)
	if err != nil {
		return err
	}
	return render.ShowTask(e, "Commented on", task)
}

func (o *commentOptions) openThread(ctx context.Context, e *env.Env, p *hooks.Project, task, text string) error {
	span, err := schema.ParseSpan(o.at)
	if err != nil {
		return usage.Errorf("--at: %v", err)
	}
	if o.old {
		span.Side = schema.OldSide
	}
	dir, _ := os.Getwd() // without it, the path starts at the top
	thread, err := p.Threads().Comment(ctx, task, hooks.LineComment{Span: span, Text: text, Dir: dir})
	if err != nil {
		return err
	}
	return e.Show(thread, func() { render.Thread(e, thread) })
}
