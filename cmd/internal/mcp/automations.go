package mcp

import (
	"slices"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

const maxRows = 50

func automationTools() []tool {
	return []tool{
		define("kangentic_list_automations", reads, "List the automations of a column, or of all.", listAutomations),
		define("kangentic_set_automations", replaces, "Set a column's whole list of automations. "+
			"One that it has by name keeps the keys you leave out. Scripts and webhooks wait for a person.", setAutomations),
		define("kangentic_get_automation_runs", reads,
			"List what automations did, or why they were skipped, newest first.", automationRuns),
		define("kangentic_run_automation", replaces,
			"Run an automation for a task now, whatever its guards say.", runAutomation),
	}
}

func listAutomations(c *call, in struct {
	Column string `json:"column,omitempty"`
	api.Paging
	inProject
}) (api.Page[hooks.Automation], error) {
	rows, err := c.Project.Automations(in.Column)
	if err != nil {
		return api.Page[hooks.Automation]{}, err
	}
	return api.PageOf(rows, in.Paging), nil
}

type occasion string

const (
	onEnter   occasion = "enter"
	onTurnEnd occasion = "turn_end"
	onExit    occasion = "exit"
)

var groupByOccasion = map[occasion]schema.AutomationGroup{
	onEnter:   schema.GroupEnter,
	onTurnEnd: schema.GroupTurnEnd,
	onExit:    schema.GroupExit,
}

type row struct {
	Name           string                `json:"name"`
	On             occasion              `json:"on"`
	Type           schema.AutomationType `json:"type,omitempty"`
	Enabled        *bool                 `json:"enabled,omitempty"`
	Condition      *string               `json:"condition,omitempty"`
	FinalLine      *string               `json:"finalLine,omitempty"`
	IfChecks       *schema.ChecksGuard   `json:"ifChecks,omitempty"`
	MaxRuns        *int                  `json:"maxRuns,omitempty"`
	TargetColumn   *string               `json:"targetColumn,omitempty"`
	Message        *string               `json:"message,omitempty"`
	Mode           *schema.MessageMode   `json:"mode,omitempty"`
	Script         *string               `json:"script,omitempty"`
	TimeoutMinutes *int                  `json:"timeoutMinutes,omitempty"`
	URL            *string               `json:"url,omitempty"`
	Method         *string               `json:"method,omitempty"`
	Title          *string               `json:"title,omitempty"`
	Body           *string               `json:"body,omitempty"`
	Headers        map[string]string     `json:"headers,omitempty"`
}

func (r row) change() schema.AutomationChange {
	change := schema.AutomationChange{
		Name:           schema.To(r.Name),
		Group:          groupByOccasion[r.On],
		Type:           r.Type,
		Enabled:        api.Update(r.Enabled),
		Condition:      api.Update(r.Condition),
		Checks:         api.Update(r.IfChecks),
		MaxRuns:        api.Update(r.MaxRuns),
		TargetColumn:   api.Update(r.TargetColumn),
		Message:        api.Update(r.Message),
		Mode:           api.Update(r.Mode),
		Script:         api.Update(r.Script),
		TimeoutMinutes: api.Update(r.TimeoutMinutes),
		URL:            api.Update(r.URL),
		Method:         api.Update(r.Method),
		Title:          api.Update(r.Title),
		Body:           api.Update(r.Body),
		Headers:        r.Headers,
	}
	if r.FinalLine != nil {
		patterns := []string{}
		if *r.FinalLine != "" {
			patterns = append(patterns, *r.FinalLine)
		}
		change.FinalLine = schema.To(patterns)
	}
	return change
}

func setAutomations(c *call, in struct {
	namedColumn
	Rows []row `json:"automations"`
}) (api.Page[hooks.Automation], error) {
	if len(in.Rows) > maxRows {
		return api.Page[hooks.Automation]{}, invalidf("automations has %d entries and the limit is %d", len(in.Rows), maxRows)
	}
	rows, err := c.Project.SetAutomations(in.Column, api.Map(in.Rows, row.change))
	if err != nil {
		return api.Page[hooks.Automation]{}, err
	}
	return api.PageOf(rows, api.Paging{}), nil
}

// briefRun keeps the end of a script's output, where a failure is.
func briefRun(run hooks.Run) hooks.RunRecord {
	const kept = 2000
	run.Output = strings.ToValidUTF8(run.Output[max(len(run.Output)-kept, 0):], "")
	return run.Run
}

func automationRuns(c *call, in struct {
	Task   string `json:"task,omitempty"`
	Column string `json:"column,omitempty"`
	api.Paging
	inProject
}) (api.Page[hooks.RunRecord], error) {
	runs, err := c.Project.Runs(c.Ctx, in.Task)
	if err != nil {
		return api.Page[hooks.RunRecord]{}, err
	}
	if in.Column != "" {
		column, err := c.Project.ColumnNamed(in.Column)
		if err != nil {
			return api.Page[hooks.RunRecord]{}, err
		}
		runs = slices.DeleteFunc(runs, func(run hooks.Run) bool { return run.Column != column.Name })
	}
	return newestFirst(api.Map(runs, briefRun), in.Within(20, api.DefaultLimit)), nil
}

func runAutomation(c *call, in struct {
	Automation string `json:"automation"`
	Task       string `json:"task"`
	Column     string `json:"column,omitempty"`
	inProject
}) (hooks.RunRecord, error) {
	run, err := c.Project.RunAutomation(c.Ctx, in.Task, in.Automation, in.Column)
	return briefRun(run), err
}
