package sessioncmd

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/adapters/history"
	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type transcriptOptions struct {
	query hooks.TranscriptQuery
}

// NewTranscript returns `transcript`.
func NewTranscript(e *env.Env) *cobra.Command {
	opts := &transcriptOptions{}
	cmd := &cobra.Command{
		Use:               "transcript TASK",
		Short:             "Print the conversation of a task's agent",
		Long:              "Print the conversation that the agent CLI keeps, in the same form for every agent.",
		Example:           "  kangentic transcript k3f9 -n 10 --tools",
		Args:              usage.Args(1, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.query.Session, "session", "", "read the session whose id starts with `ID`, not the latest")
	flags.BoolVar(&opts.query.Tools, "tools", false, "print each tool call in full, with its output")
	flags.IntVarP(&opts.query.Last, "last", "n", 0, "print only the last `N` messages and tool calls")
	return cmd
}

func (o *transcriptOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	query := o.query
	query.Task = args[0]
	if query.Last < 0 {
		return usage.Errorf("-n is %d; give a positive number", query.Last)
	}
	transcript, err := p.Transcript(ctx, query)
	if err != nil {
		return err
	}
	return e.Show(transcript, func() { printTranscript(e, transcript, query.Tools) })
}

// printTranscript indents all that was said, so that none of it can pass for a heading.
func printTranscript(e *env.Env, transcript hooks.Transcript, fullTools bool) {
	paint := render.NewPainter(e)
	previous := ""
	for _, entry := range transcript.Entries {
		speaker := speakerOf(entry.Role, transcript.Agent)
		isTool := entry.Role == history.RoleTool
		continuesTurn := isTool && speaker == previous
		if previous != "" && !continuesTurn {
			fmt.Fprintln(e.Out)
		}
		if speaker != previous {
			heading := paint.Bold(speaker)
			if !entry.At.IsZero() {
				heading += "  " + paint.Faint(render.Time(entry.At))
			}
			fmt.Fprintln(e.Out, heading)
		}
		previous = speaker

		switch {
		case !isTool:
			e.Block("  ", entry.Text)
		case fullTools:
			printToolCall(e, entry)
		default:
			summary := schema.OneLine("  [" + entry.Tool + "] " + entry.Text)
			fmt.Fprintln(e.Out, paint.Faint(strings.TrimRight(summary, " ")))
		}
	}
}

func speakerOf(role history.Role, agent schema.AgentName) string {
	switch role {
	case history.RoleUser:
		return "user"
	case history.RoleError:
		return "error"
	default:
		return schema.OneLine(string(agent))
	}
}

func printToolCall(e *env.Env, entry history.Entry) {
	e.Linef("  [%s]", entry.Tool)
	if entry.Text != "" {
		e.Block("    ", entry.Text)
	}
	if entry.Output != "" {
		e.Block("    | ", entry.Output)
	}
}
