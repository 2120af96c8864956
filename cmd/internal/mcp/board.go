package mcp

import (
	"cmp"
	"time"

	"kangentic/cmd/internal/api"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func boardTools() []tool {
	return []tool{
		define("kangentic_board_summary", reads,
			"Count the cards in each column, the backlog, and live sessions.", boardSummary),
		define("kangentic_recover_tasks", adds, "Bring back the tasks whose change files a commit removed.", recoverTasks),
		define("kangentic_list_projects", reads, "List this user's boards, for `project`.", listProjects),
		define("kangentic_get_usage_stats", reads, "Total agents' tokens and cost.", usageStats),
		define("kangentic_search", reads,
			"Search tasks, the backlog, comments and transcripts for every word of query.", searchAll),
	}
}

func listProjects(c *call, in api.Paging) (api.Page[hooks.ProjectEntry], error) {
	return api.PageOf(c.Project.Projects(), in), nil
}

type columnCount struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
}

func columnCountOf(count hooks.ColumnCount) columnCount {
	return columnCount{Name: count.Column.Name, Tasks: count.Tasks}
}

type summary struct {
	Project  string                      `json:"project"`
	Columns  []columnCount               `json:"columns"`
	Backlog  int                         `json:"backlog"`
	Sessions map[schema.SessionState]int `json:"sessions"`
	// Removals are the commits that removed change files, and wait for an answer.
	Removals        []hooks.Removal `json:"removals,omitempty"`
	RemovalsUnknown bool            `json:"removalsUnknown,omitempty"`
}

func boardSummary(c *call, _ inProject) (summary, error) {
	counts, err := c.Project.Summary(c.Ctx)
	if err != nil {
		return summary{}, err
	}
	columns := api.Map(counts.Columns, columnCountOf)
	result := summary{Project: c.Project.Name(), Columns: columns, Backlog: counts.Backlog, Sessions: counts.Sessions}
	report := c.Project.Removals().Report(c.Ctx)
	result.Removals = report.Removals
	result.RemovalsUnknown = report.RemovalsUnknown
	c.Notices = append(c.Notices, report.Warnings()...)
	return result, nil
}

func recoverTasks(c *call, _ inProject) (hooks.RemovalOutcome, error) {
	return c.Project.Removals().Recover(c.Ctx, hooks.RemovalAnswer{})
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
		daysSinceMonday := (int(now.Weekday()) + 6) % 7
		day -= daysSinceMonday
	case periodMonth:
		day = 1
	default:
		return time.Time{}
	}
	return time.Date(year, month, day, 0, 0, 0, 0, now.Location())
}

type usage struct {
	Sum schema.Usage `json:"sum"`
	api.Page[hooks.UsageRow]
}

func usageStats(c *call, in struct {
	Period period         `json:"period,omitempty"`
	By     hooks.Grouping `json:"groupBy,omitempty"`
	TaskID string         `json:"taskId,omitempty"`
	api.Paging
	inProject
}) (usage, error) {
	query := hooks.UsageQuery{Task: in.TaskID, By: cmp.Or(in.By, hooks.ByAgent), Since: in.Period.start(time.Now())}
	report, err := c.Project.Usage(c.Ctx, query)
	if err != nil {
		return usage{}, err
	}
	return usage{Sum: report.Total, Page: api.PageOf(report.Rows, in.Paging)}, nil
}

type findings struct {
	Tasks       api.Page[card]  `json:"tasks"`
	Comments    []comment       `json:"comments"`
	Transcripts []hooks.Passage `json:"transcripts"`
}

func searchAll(c *call, in struct {
	Query  string    `json:"query"`
	TaskID string    `json:"taskId,omitempty" jsonschema:"only this task"`
	Limit  api.Limit `json:"limit,omitempty"`
	inProject
}) (findings, error) {
	if err := checkQuery(in.Query); err != nil {
		return findings{}, err
	}
	asked := api.Paging{Limit: in.Limit}.Within(10, api.DefaultLimit)
	tasks := api.PageOf([]card{}, asked)
	names := []string{in.TaskID}
	if in.TaskID == "" {
		found, err := c.cards(hooks.Query{Words: in.Query, Roles: rolesOf(scopeBoth, statusAll)}, asked)
		if err != nil {
			return findings{}, err
		}
		tasks = found
		names = api.Map(found.Items, func(task card) string { return string(task.ID) })
	}
	comments, err := c.searchComments(names, in.Query, int(asked.Limit))
	if err != nil {
		return findings{}, err
	}
	passages, err := c.Project.SearchTranscripts(c.Ctx, in.TaskID, in.Query, int(asked.Limit))
	if err != nil {
		return findings{}, err
	}
	if passages == nil {
		passages = []hooks.Passage{}
	}
	return findings{Tasks: tasks, Comments: comments, Transcripts: passages}, nil
}

// searchComments returns the tasks' comments that hold the words, each cut to the part around them.
func (c *call) searchComments(tasks []string, words string, limit int) ([]comment, error) {
	found := []comment{}
	for _, name := range tasks {
		task, err := c.Project.Show(c.Ctx, name)
		if err != nil {
			return nil, err
		}
		for _, whole := range task.Comments {
			snippet, holds := gitboard.Snippet(whole.Text, words)
			if holds && len(found) < limit {
				match := commentOf(task.ID, whole)
				match.Content = snippet
				found = append(found, match)
			}
		}
	}
	return found, nil
}
