// Package reviewcmd holds the commands of a code review: `review` and `why`.
package reviewcmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
)

type reviewOptions struct {
	onlyOpen bool
	send     bool
	again    bool
	resolve  []string
	reopen   []string
	reply    string
}

// NewReview returns `review`.
func NewReview(e *env.Env) *cobra.Command {
	opts := &reviewOptions{}
	cmd := &cobra.Command{
		Use:   "review TASK",
		Short: "List a task's line comments, send them to its agent, or resolve them",
		Long: "List the threads of line comments on a task's work, each at its present line and with its quoted code.\n" +
			"`kangentic comment TASK TEXT --at FILE:LINE` opens one.",
		Example:           "  kangentic review k3f9",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              opts.choose(e),
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.onlyOpen, "open", false, "leave out the resolved threads")
	flags.StringArrayVar(&opts.resolve, "resolve", nil, "resolve the thread with this `ID`; may be repeated")
	flags.StringArrayVar(&opts.reopen, "reopen", nil, "reopen the thread with this `ID`; may be repeated")
	flags.StringVarP(&opts.reply, "message", "m", "", "with --resolve or --reopen, first reply with `TEXT`")
	flags.BoolVar(&opts.send, "send", false, "give the agent that wrote the work all that is new in the open threads")
	flags.BoolVar(&opts.again, "again", false, "with --send, also the open threads that it has had")
	usage.Exclusive(cmd, "open", "send", "resolve", "reopen")
	threads := func(args []string) complete.Completer { return complete.Threads(e, args) }
	complete.FlagAfterArgs(cmd, "resolve", threads)
	complete.FlagAfterArgs(cmd, "reopen", threads)
	return cmd
}

func (o *reviewOptions) choose(e *env.Env) env.RunE {
	return func(cmd *cobra.Command, args []string) error {
		marks := len(o.resolve)+len(o.reopen) > 0
		switch {
		case o.again && !o.send:
			return usage.Errorf("--again needs --send")
		case cmd.Flags().Changed("message") && !marks:
			return usage.Errorf("--message needs --resolve or --reopen")
		case marks:
			return e.Writing(o.mark)(cmd, args)
		case o.send:
			return e.Writing(o.sendReview)(cmd, args)
		}
		return e.Reading(o.list)(cmd, args)
	}
}

func (o *reviewOptions) sendReview(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	sent, err := p.Threads().Send(ctx, args[0], hooks.ReviewSending{Again: o.again})
	if err != nil {
		return err
	}
	return e.Show(sent, func() { e.Linef("%s", outcome.OfReview(sent)) })
}

func (o *reviewOptions) list(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	threads, err := p.Threads().List(ctx, args[0])
	if err != nil {
		return err
	}
	if len(threads) == 0 {
		return e.Show(threads, func() { e.Say("No line comments. `kangentic comment TASK TEXT --at FILE:LINE` writes one.") })
	}
	count := hooks.CountThreads(threads)
	if o.onlyOpen {
		threads = slices.DeleteFunc(threads, func(t hooks.Thread) bool { return t.Resolved })
	}
	return e.Show(threads, func() {
		render.Threads(e, threads)
		e.Sayf("Threads: %s.", count)
	})
}

func (o *reviewOptions) mark(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	mark := hooks.ThreadMark{Threads: o.reopen, Reply: o.reply}
	done := "Reopened"
	if len(o.resolve) > 0 {
		mark.Threads = o.resolve
		mark.Resolved = true
		done = "Resolved"
	}
	threads, err := p.Threads().Mark(ctx, args[0], mark)
	if err != nil {
		return err
	}
	return e.Show(threads, func() {
		for _, thread := range threads {
			e.Linef("%s thread %s, on %s", done, thread.ShortID, thread.Label())
		}
	})
}
