package mcp

import (
	"cmp"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func boardTools() []tool {
	return []tool{
		define("kangentic_board_summary", reads, "Count the cards in each column, the backlog, and live sessions.", boardSummary),
		define("kangentic_list_projects", reads, "List this user's boards, for `project`.",
			func(c *call, in paging) (page[hooks.ProjectEntry], error) { return pageOf(c.Projects(), in), nil }),
		define("kangentic_get_usage_stats", reads, "Total agents' tokens and cost.", usageStats),
		define("kangentic_search", reads, "Search tasks, the backlog, comments and transcripts for every word of query.", searchAll),
	}
}

type columnCount struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
}

type summary struct {
	Project  string                      `json:"project"`
	Columns  []columnCount               `json:"columns"`
	Backlog  int                         `json:"backlog"`
	Sessions map[schema.SessionState]int `json:"sessions"`
}

func boardSummary(c *call, _ inProject) (summary, error) {
	counts, err := c.Summary(c.ctx)
	columns := each(counts.Columns, func(column hooks.ColumnCount) columnCount { return columnCount{column.Column.Name, column.Tasks} })
	return summary{Project: c.Name(), Columns: columns, Backlog: counts.Backlog, Sessions: counts.Sessions}, err
}

type period string

const (
	periodToday period = "today"
	periodWeek  period = "week"
	periodMonth period = "month"
	periodAll   period = "all"
)

// start counts a week from Monday, in local time.
func (p period) start(now time.Time) time.Time {
	year, month, day := now.Date()
	switch p {
	case periodToday:
	case periodWeek:
		day -= (int(now.Weekday()) + 6) % 7
	case periodMonth:
		day = 1
	default:
		return time.Time{}
	}
	return time.Date(year, month, day, 0, 0, 0, 0, now.Location())
}

type usage struct {
	Sum schema.Usage `json:"sum"`
	page[hooks.UsageRow]
}

func usageStats(c *call, in struct {
	Period period         `json:"period,omitempty"`
	By     hooks.Grouping `json:"groupBy,omitempty"`
	TaskID string         `json:"taskId,omitempty"`
	paging
	inProject
}) (usage, error) {
	report, err := c.Usage(c.ctx, hooks.UsageQuery{Task: in.TaskID, By: cmp.Or(in.By, hooks.ByAgent), Since: in.Period.start(time.Now())})
	return usage{report.Total, pageOf(report.Rows, in.paging)}, err
}

type findings struct {
	Tasks       page[card]      `json:"tasks"`
	Comments    []comment       `json:"comments"`
	Transcripts []hooks.Passage `json:"transcripts"`
}

func searchAll(c *call, in struct {
	Query  string `json:"query"`
	TaskID string `json:"taskId,omitempty" jsonschema:"only this task"`
	Limit  int    `json:"limit,omitempty"`
	inProject
}) (found findings, err error) {
	if err := checkQuery(in.Query); err != nil {
		return found, err
	}
	asked := paging{Limit: in.Limit}.within(10, defaultPage)
	names := []string{in.TaskID}
	found.Tasks = pageOf([]card{}, asked)
	if in.TaskID == "" {
		if found.Tasks, err = c.cards(hooks.Query{Words: in.Query, Roles: rolesOf(scopeBoth, statusAll)}, asked); err != nil {
			return found, err
		}
		names = each(found.Tasks.Items, func(task card) string { return string(task.ID) })
	}
	found.Comments = []comment{}
	for _, name := range names {
		task, err := c.Show(c.ctx, name)
		if err != nil {
			return found, err
		}
		for _, m := range task.Comments {
			if text, holds := gitboard.Snippet(m.Text, in.Query); holds && len(found.Comments) < asked.Limit {
				found.Comments = append(found.Comments, comment{
					ID:      m.ID,
					Task:    task.ID,
					Content: text,
					Author:  m.Author,
					At:      m.At,
				})
			}
		}
	}
	passages, err := c.SearchTranscripts(c.ctx, in.TaskID, in.Query, asked.Limit)
	found.Transcripts = append([]hooks.Passage{}, passages...)
	return found, err
}
