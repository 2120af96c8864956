package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/adapters/history"
	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) historyCommands() []*cobra.Command {
	return []*cobra.Command{a.transcriptCommand(), a.usageCommand()}
}

func (a *app) transcriptCommand() *cobra.Command {
	var query hooks.TranscriptQuery
	cmd := &cobra.Command{
		Use: "transcript TASK", Short: "Print the conversation of a task's agent", Args: arguments(1, 1),
		Long:    "Print the conversation that the agent CLI keeps, in the same form for every agent.",
		Example: "  kangentic transcript k3f9 -n 10 --tools", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			query.Task = args[0]
			if query.Last < 0 {
				return usagef("-n is %d; give a positive number", query.Last)
			}
			transcript, err := p.Transcript(ctx, query)
			if err != nil {
				return err
			}
			return show(a, transcript, func() { a.printTranscript(transcript, query.Tools) })
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&query.Session, "session", "", "read the session whose id starts with `ID`, not the latest")
	flags.BoolVar(&query.Tools, "tools", false, "print each tool call in full, with its output")
	flags.IntVarP(&query.Last, "last", "n", 0, "print only the last `N` messages and tool calls")
	return cmd
}

// printTranscript indents all that was said, so that none of it can pass for a heading.
func (a *app) printTranscript(transcript hooks.Transcript, unfolded bool) {
	paint := newPainter()
	previous := ""
	speakers := map[history.Role]string{history.RoleUser: "user", history.RoleError: "error"}
	for _, entry := range transcript.Entries {
		speaker := cmp.Or(speakers[entry.Role], schema.OneLine(string(transcript.Agent)))
		if previous != "" && (speaker != previous || entry.Role != history.RoleTool) {
			fmt.Fprintln(a.out)
		}
		if speaker != previous {
			heading := paint.bold(speaker)
			if !entry.At.IsZero() {
				heading += "  " + paint.faint(localTime(entry.At))
			}
			fmt.Fprintln(a.out, heading)
		}
		previous = speaker
		switch {
		case entry.Role != history.RoleTool:
			a.block("  ", entry.Text)
		case !unfolded:
			fmt.Fprintln(a.out, paint.faint(strings.TrimRight(schema.OneLine("  ["+entry.Tool+"] "+entry.Text), " ")))
		default:
			a.linef("  [%s]", entry.Tool)
			if entry.Text != "" {
				a.block("    ", entry.Text)
			}
			if entry.Output != "" {
				a.block("    | ", entry.Output)
			}
		}
	}
}

func (a *app) usageCommand() *cobra.Command {
	var by, since string
	cmd := &cobra.Command{
		Use: "usage [TASK]", Short: "Total the turns, tokens and cost of sessions, yours and teammates'", Args: arguments(0, 1),
		Long:    "Total what agents have used. A cost is shown only where the agent CLI reports one.",
		Example: "  kangentic usage --by day --since 7d", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) (err error) {
			query := hooks.UsageQuery{Task: append(args, "")[0], By: hooks.Grouping(by)}
			if !slices.Contains(hooks.Groupings(), query.By) {
				return usagef("cannot total by %q; use %s", by, strings.Join(convert[string](hooks.Groupings()), ", "))
			}
			if query.Since, err = parseSince(since); err != nil {
				return err
			}
			report, err := p.Usage(ctx, query)
			if err != nil {
				return err
			}
			return show(a, report, func() { a.printUsage(report) })
		}),
	}
	cmd.Flags().StringVar(&by, "by", string(hooks.ByTask), "total by `GROUP`: task, agent, day, week or month")
	cmd.Flags().StringVar(&since, "since", "", "count from `WHEN`: a date such as 2026-03-01, or a time ago such as 12h or 7d")
	completeFlag(cmd, "by", oneOf(hooks.Groupings()))
	return cmd
}

func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	if ago, err := time.ParseDuration(text); err == nil && ago > 0 {
		return time.Now().Add(-ago), nil
	}
	days := map[byte]int{'d': 1, 'w': 7}[text[len(text)-1]]
	if count, err := strconv.ParseUint(text[:len(text)-1], 10, 16); err == nil && days*int(count) > 0 {
		return time.Now().AddDate(0, 0, -days*int(count)), nil
	}
	return time.Time{}, usagef("cannot read %q as a time; give a date such as 2026-03-01, or a time ago such as 12h, 7d or 2w", text)
}

func (a *app) printUsage(report hooks.UsageReport) {
	if len(report.Rows) == 0 {
		a.notice("No usage is recorded.")
		return
	}
	rows := [][]string{{strings.ToUpper(string(report.By)), "TURNS", "INPUT", "CACHED", "OUTPUT", "COST", ""}}
	for _, row := range report.Rows {
		rows = append(rows, usageCells(cmp.Or(row.ShortID, row.Key), row.Usage, row.Title))
	}
	if len(report.Rows) > 1 {
		rows = append(rows, usageCells("total", report.Total, ""))
	}
	for column := 1; column < len(rows[0])-1; column++ { // numbers line up on the right
		widest := slices.MaxFunc(rows, func(a, b []string) int { return len(a[column]) - len(b[column]) })[column]
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", len(widest), row[column])
		}
	}
	a.table(rows)
}

// usageCells shows a dash for zero, which mostly means that the agent CLI does not say.
func usageCells(name string, usage schema.Usage, title string) []string {
	cells := []string{schema.OneLine(name)}
	for _, count := range []int64{int64(usage.Turns), usage.InputTokens, usage.CachedTokens, usage.OutputTokens} {
		digits := strconv.FormatInt(count, 10)
		for at := len(digits) - 3; at > 0; at -= 3 {
			digits = digits[:at] + "," + digits[at:]
		}
		if count == 0 {
			digits = "-"
		}
		cells = append(cells, digits)
	}
	cost := "-"
	if usage.CostUSD > 0 {
		cost = fmt.Sprintf("$%.2f", usage.CostUSD)
	}
	return append(cells, cost, schema.OneLine(title))
}
