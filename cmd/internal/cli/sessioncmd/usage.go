package sessioncmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type usageOptions struct {
	by    string
	since string
}

// NewUsage returns `usage`.
func NewUsage(e *env.Env) *cobra.Command {
	opts := &usageOptions{}
	cmd := &cobra.Command{
		Use:               "usage [TASK]",
		Short:             "Total the turns, tokens and cost of sessions, yours and teammates'",
		Long:              "Total what agents have used. A cost is shown only where the agent CLI reports one.",
		Example:           "  kangentic usage --by day --since 7d",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().StringVar(&opts.by, "by", string(hooks.ByTask), "total by `GROUP`: task, agent, day, week or month")
	cmd.Flags().StringVar(&opts.since, "since", "",
		"count from `WHEN`: a date such as 2026-03-01, or a time ago such as 12h or 7d")
	complete.Flag(cmd, "by", complete.OneOf(hooks.Groupings()))
	return cmd
}

func (o *usageOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	by := hooks.Grouping(o.by)
	if !slices.Contains(hooks.Groupings(), by) {
		return usage.Errorf("cannot total by %q; use %s", by, usage.Choices(hooks.Groupings()))
	}
	since, err := parseSince(o.since, e.Now())
	if err != nil {
		return err
	}
	report, err := p.Usage(ctx, hooks.UsageQuery{Task: usage.Optional(args, 0), By: by, Since: since})
	if err != nil {
		return err
	}
	return e.Show(report, func() { printUsage(e, report) })
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, format := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(format, text, time.Local); err == nil {
			return at, nil
		}
	}
	if ago, err := time.ParseDuration(text); err == nil && ago > 0 {
		return now.Add(-ago), nil
	}
	if days := parseDays(text); days > 0 {
		return now.AddDate(0, 0, -days), nil
	}
	return time.Time{}, usage.Errorf(
		"cannot read %q as a time; give a date such as 2026-03-01, or a time ago such as 12h, 7d or 2w", text)
}

// parseDays reads "7d" or "2w", which time.ParseDuration does not know. Anything else is 0.
func parseDays(text string) int {
	last := len(text) - 1
	count, err := strconv.ParseUint(text[:last], 10, 16)
	if err != nil {
		return 0
	}
	switch text[last] {
	case 'd':
		return int(count)
	case 'w':
		return 7 * int(count)
	}
	return 0
}

func printUsage(e *env.Env, report hooks.UsageReport) {
	if len(report.Rows) == 0 {
		e.Say("No usage is recorded.")
		return
	}
	heading := []string{strings.ToUpper(string(report.By)), "TURNS", "INPUT", "CACHED", "OUTPUT", "COST", ""}
	rows := [][]string{heading}
	for _, row := range report.Rows {
		rows = append(rows, usageCells(cmp.Or(row.ShortID, row.Key), row.Usage, row.Title))
	}
	if len(report.Rows) > 1 {
		rows = append(rows, usageCells("total", report.Total, ""))
	}
	for column := 1; column < len(heading)-1; column++ { // all but the name and the title are numbers
		alignRight(rows, column)
	}
	render.Table(e, rows)
}

func alignRight(rows [][]string, column int) {
	widest := 0
	for _, row := range rows {
		widest = max(widest, len(row[column]))
	}
	for _, row := range rows {
		row[column] = fmt.Sprintf("%*s", widest, row[column])
	}
}

func usageCells(name string, used schema.Usage, title string) []string {
	cost := "-"
	if used.CostUSD > 0 {
		cost = fmt.Sprintf("$%.2f", used.CostUSD)
	}
	return []string{
		schema.OneLine(name),
		countCell(int64(used.Turns)),
		countCell(used.InputTokens),
		countCell(used.CachedTokens),
		countCell(used.OutputTokens),
		cost,
		schema.OneLine(title),
	}
}

// countCell groups digits in threes. It shows a dash for zero, which mostly means that the agent CLI does not say.
func countCell(count int64) string {
	if count == 0 {
		return "-"
	}
	digits := strconv.FormatInt(count, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}
