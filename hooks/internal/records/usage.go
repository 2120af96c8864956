package records

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"kangentic/adapters/history"
	"kangentic/schema"
)

// Grouping is what usage is totalled by.
type Grouping string

// Usage is totalled by task, agent or period. Periods are in local time, and weeks are ISO weeks.
const (
	ByTask  Grouping = "task"
	ByAgent Grouping = "agent"
	ByDay   Grouping = "day"
	ByWeek  Grouping = "week"
	ByMonth Grouping = "month"
)

// Groupings lists the groupings.
func Groupings() []Grouping { return []Grouping{ByTask, ByAgent, ByDay, ByWeek, ByMonth} }

// UsageQuery says which usage to total. An empty Task is all of them, and a zero Since all time.
type UsageQuery struct {
	Task  string
	By    Grouping
	Since time.Time
}

// UsageReport has a row for each group that used anything: periods in order, and otherwise the most tokens first.
type UsageReport struct {
	By    Grouping     `json:"by"`
	Rows  []UsageRow   `json:"rows"`
	Total schema.Usage `json:"total"`
}

// UsageRow is one group's total.
type UsageRow struct {
	// Key is a task's id, an agent's name, or a period such as 2026-03-01, 2026-W09 or 2026-03.
	Key     string `json:"key"`
	ShortID string `json:"shortId,omitempty"`
	Title   string `json:"title,omitempty"`
	schema.Usage
}

// Usage totals the sessions of this clone and of teammates.
func (s *Service) Usage(ctx context.Context, query UsageQuery) (UsageReport, error) {
	sessions, err := s.List(ctx, query.Task)
	if err != nil {
		return UsageReport{}, err
	}
	rows := map[string]UsageRow{}
	for _, pointer := range sessions {
		if err := ctx.Err(); err != nil {
			return UsageReport{}, err
		}
		for _, share := range splitUsage(pointer.Usage, pointer.At, s.repliesOf(pointer, query)) {
			if share.Usage == (schema.Usage{}) || share.At.Before(query.Since) {
				continue
			}
			row := query.By.rowFor(pointer, share.At.Local())
			row.Usage = rows[row.Key].Plus(share.Usage)
			rows[row.Key] = row
		}
	}
	return reportOf(query.By, rows), nil
}

// repliesOf reads a session's history only if the query depends on when each reply was made.
// It returns nothing for a history that cannot be read, since the session's totals stand without it.
func (s *Service) repliesOf(pointer SessionPointer, query UsageQuery) []history.Reply {
	needsTimes := query.By.isPeriod() || !query.Since.IsZero()
	if !needsTimes || !pointer.Local || pointer.At.Before(query.Since) {
		return nil
	}
	records, _ := s.Sessions.History(pointer.Task)
	for _, record := range records {
		if record.ID == pointer.Session {
			replies, _ := history.Replies(record.HistoryFormat, record.HistoryFile)
			return replies
		}
	}
	return nil
}

// splitUsage shares out a session's total among its replies, and dates the rest at its last
// update. The shares add up to the total whatever the history says, so that all groupings agree.
func splitUsage(total schema.Usage, updated time.Time, replies []history.Reply) []history.Reply {
	var shares []history.Reply
	left := total
	for _, reply := range replies {
		if reply.At.IsZero() {
			continue
		}
		// A reply gets no more than is left.
		rest := left.Beyond(reply.Usage)
		shares = append(shares, history.Reply{At: reply.At, Usage: left.Beyond(rest)})
		left = rest
	}
	return append(shares, history.Reply{At: updated, Usage: rounded(left)})
}

// rounded drops the error that sums of fractions leave in a cost.
func rounded(usage schema.Usage) schema.Usage {
	usage.CostUSD = math.Round(usage.CostUSD*1e6) / 1e6
	return usage
}

func reportOf(by Grouping, rows map[string]UsageRow) UsageReport {
	report := UsageReport{By: by, Rows: []UsageRow{}}
	for _, row := range rows {
		row.Usage = rounded(row.Usage)
		report.Rows = append(report.Rows, row)
		report.Total = rounded(report.Total.Plus(row.Usage))
	}
	if by.isPeriod() {
		slices.SortFunc(report.Rows, compareKeys)
	} else {
		slices.SortFunc(report.Rows, mostTokensFirst)
	}
	return report
}

func compareKeys(a, b UsageRow) int { return cmp.Compare(a.Key, b.Key) }

func mostTokensFirst(a, b UsageRow) int {
	tokens := func(row UsageRow) int64 { return row.InputTokens + row.CachedTokens + row.OutputTokens }
	return cmp.Or(cmp.Compare(tokens(b), tokens(a)), compareKeys(a, b))
}

func (g Grouping) isPeriod() bool { return g != ByTask && g != ByAgent }

// rowFor returns the empty row that takes what a session used at a time.
func (g Grouping) rowFor(pointer SessionPointer, at time.Time) UsageRow {
	switch g {
	case ByAgent:
		return UsageRow{Key: string(pointer.Agent)}
	case ByDay:
		return UsageRow{Key: at.Format(time.DateOnly)}
	case ByWeek:
		year, week := at.ISOWeek()
		return UsageRow{Key: fmt.Sprintf("%d-W%02d", year, week)}
	case ByMonth:
		return UsageRow{Key: at.Format("2006-01")}
	}
	return UsageRow{Key: string(pointer.Task), ShortID: pointer.ShortID, Title: pointer.Title}
}
