package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show TASK", Short: "Show a task in full", Args: arguments(1, 1), ValidArgsFunction: completing(a.tasks()),
		Example: "  kangentic show k3f9",
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			detail, err := p.Show(ctx, args[0])
			if err != nil {
				return err
			}
			return show(a, detail, func() { a.printDetail(detail) })
		}),
	}
}

func (a *app) printDetail(task hooks.Detail) {
	paint := newPainter()
	fmt.Fprintln(a.out, paint.color(cyan, string(task.ID)), paint.bold(schema.OneLine(task.Title)))
	a.printFields(paint, task)
	section := func(heading, text string) {
		if text != "" {
			fmt.Fprintf(a.out, "\n%s\n", paint.bold(schema.OneLine(heading)))
			a.block("  ", text)
		}
	}
	section("Description", task.Description)
	if session := task.Session; session != nil {
		if earlier := slices.DeleteFunc(session.Recent, func(text string) bool { return strings.HasPrefix(session.LastMessage, text) }); len(earlier) > 0 {
			for i, text := range earlier {
				earlier[i] = gitboard.Excerpt(text)
			}
			section("Recent messages", strings.Join(earlier, "\n"))
		}
		section("Last message", session.LastMessage)
		if session.ExitCode != nil || session.State == schema.SessionFailed {
			section("Last output", session.LastOutput)
		}
	}
	for _, o := range task.Overridden {
		section(fmt.Sprintf("Overridden %s: %s set this at %s, and %s changed it without having seen that",
			o.Field, o.By.Name(), localTime(o.At), o.OverriddenBy.Name()), cmp.Or(o.Value, "(empty)"))
	}
	for _, comment := range task.Comments {
		section(fmt.Sprintf("Comment by %s, %s", comment.Author, localTime(comment.At)), comment.Text)
	}
}

func (a *app) printFields(paint painter, task hooks.Detail) {
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintln(a.out, paint.faint(pad(name+":", 11)), schema.OneLine(value))
		}
	}
	field("Column", task.Column)
	field("Stage", stageLine(task.Task))
	field("Workflow", string(task.Workflow))
	if task.Priority != schema.PriorityNone {
		field("Priority", string(task.Priority))
	}
	field("Labels", gitboard.JoinLabels(task.Labels))
	field("Assignee", task.Assignee)
	for _, other := range task.Blockers {
		field("After", fmt.Sprintf("%s (%s)", nameOf(other), other.Column))
	}
	for _, what := range task.WaitsFor {
		field("Waits for", what)
	}
	for _, attachment := range task.Attachments {
		field("Attachment", cmp.Or(attachment.Path, attachment.Name+" (missing)"))
	}
	for _, pin := range schema.AllPins() {
		if value := task.Pins[pin]; value != "" {
			field("Pinned", string(pin)+" "+value)
		}
	}
	field("Branch", string(task.Branch))
	if task.Behind > 0 {
		field("Base", fmt.Sprintf("%s (the branch is %d behind)", task.Base, task.Behind))
	} else {
		field("Base", string(task.Base))
	}
	if status := task.PullRequestStatus; status != nil {
		field("PR", fmt.Sprintf("%s (as of %s)", pullRequestLine(&task.Task), localTime(status.CheckedAt)))
	} else {
		field("PR", string(task.PullRequest))
	}
	field("Worktree", task.Worktree)
	if request := task.DeleteRequest; request != nil {
		field("Request", fmt.Sprintf("%s asks to delete it; `kangentic approve %s` or `reject %[2]s` answers", request.Agent, task.ShortID))
	}
	if session := task.Session; session != nil {
		field("Session", fmt.Sprintf("%s, %s", session.Agent, stateWithReason(session.State, session.Reason)))
		field("Model", session.Model)
		field("Usage", usageLine(session))
		if !session.RetryAt.IsZero() {
			field("Retry", fmt.Sprintf("in %s; `kangentic cancel-retry %s` calls it off", countdown(session.RetryAt), task.ShortID))
		}
		if session.ExitCode != nil {
			field("Command", strings.Join(session.Command, " "))
			field("Exit code", fmt.Sprint(*session.ExitCode))
		}
	}
	field("Created", localTime(task.CreatedAt))
}

func usageLine(session *hooks.Session) string {
	var parts []string
	if usage := session.Usage; usage.InputTokens+usage.OutputTokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens in, %d out", usage.InputTokens, usage.OutputTokens))
	}
	if session.ContextPercent != nil {
		parts = append(parts, fmt.Sprintf("%d%% of the context", *session.ContextPercent))
	}
	if session.Usage.CostUSD > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", session.Usage.CostUSD))
	}
	return strings.Join(parts, ", ")
}

func countdown(to time.Time) time.Duration { return max(time.Until(to), 0).Round(time.Second) }

func stateWithReason(state schema.SessionState, reason string) string {
	if reason == "" {
		return string(state)
	}
	return fmt.Sprintf("%s (%s)", state, reason)
}

func (a *app) logCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "log [TASK]", Short: "Show the history of a task or of the board", Args: arguments(0, 1),
		Long: "Show events, oldest first.", Example: "  kangentic log -n 20", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			name := append(args, "")[0]
			entries, err := p.Log(ctx, name, limit)
			if err != nil {
				return err
			}
			return show(a, entries, func() { a.printLog(entries, name == "") })
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 0, "only the latest `N` events")
	return cmd
}

func (a *app) printLog(entries []hooks.LogEntry, withTitles bool) {
	paint := newPainter()
	for _, entry := range entries {
		who := entry.By.Name()
		what := entry.Summary
		if entry.Actor != schema.ActorPerson {
			who = fmt.Sprintf("%s (%s)", cmp.Or(string(entry.Agent), who), entry.Actor)
		}
		if withTitles {
			what = fmt.Sprintf("%q %s", gitboard.Excerpt(entry.Title), what)
		}
		fmt.Fprintln(a.out, paint.faint(localTime(entry.At)), paint.color(cyan, entry.ShortID), schema.OneLine(who+": "+what))
		if o := entry.Overrode; o != nil {
			a.linef("    at the same time as %s, whose %s was overridden: %s", o.By.Name(), o.Field, gitboard.Excerpt(o.Value))
		}
	}
}

// listChanges prints the events that a command is about, or the first of very many.
func (a *app) listChanges(entries []hooks.LogEntry) {
	const listed = 50
	for _, entry := range entries[:min(len(entries), listed)] {
		a.linef("  %s %q %s", entry.ShortID, gitboard.Excerpt(entry.Title), entry.Summary)
	}
	if more := len(entries) - listed; more > 0 {
		a.linef("  and %d more", more)
	}
}
