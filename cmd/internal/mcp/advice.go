package mcp

import (
	"slices"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

// equivalent is a tool that does what a command does.
type equivalent struct {
	op   schema.Op
	tool string
	// operands names the arguments that take the action's task and then its other operands.
	operands []string
	// option is the one option that the action must have. Its value goes to optionArgument, if that is set.
	option         string
	optionArgument string
	// remark follows the tool's name where the tool does a little less than the command.
	remark string
}

// equivalents covers both tool sets. An action that fits no entry stays a command.
var equivalents = []equivalent{
	{op: schema.OpList, tool: "kangentic_list_tasks"},
	{op: schema.OpList, option: "all", tool: "kangentic_list_tasks", remark: "or kangentic_search_tasks, for done ones"},
	{op: schema.OpBacklog, tool: "kangentic_list_backlog"},
	{op: schema.OpShow, tool: "kangentic_find_task", operands: []string{"id"}},
	{op: schema.OpDiff, option: "stat", tool: "kangentic_get_diff", operands: []string{"taskId"}},
	{op: schema.OpEdit, tool: "kangentic_update_task", operands: []string{"taskId"}},
	{op: schema.OpMove, tool: "kangentic_move_task", operands: []string{"taskId", "column"}},
	{op: schema.OpDelete, tool: "kangentic_delete_task", operands: []string{"taskId"}},
	{op: schema.OpPullRequest, option: "link", tool: "kangentic_link_pr", operands: []string{"taskId"},
		optionArgument: "prUrl"},
	{op: schema.OpSend, tool: "kangentic_send_session_message", operands: []string{"taskId", "message"}},
	{op: schema.OpMessages, tool: "kangentic_get_session_messages_sent", operands: []string{"taskId"}},
	{op: schema.OpReview, tool: "kangentic_get_review_threads", operands: []string{"taskId"}},
	{op: schema.OpVerify, option: "last", tool: "kangentic_get_checks", operands: []string{"taskId"}},
	{op: schema.OpCompare, tool: "kangentic_compare_attempts", operands: []string{"taskId"}},
	{op: schema.OpRecover, tool: "kangentic_recover_tasks"},
	{op: schema.OpRuns, tool: "kangentic_get_automation_runs", operands: []string{"task"}},

	{op: schema.OpWorkflowAdd, tool: "kangentic_add_workflow_task", operands: []string{"workflow", "title"}},
	{op: schema.OpWorkflowList, tool: "kangentic_list_workflows"},
	{op: schema.OpWorkflowShow, tool: "kangentic_get_workflow", operands: []string{"workflow"}},
	{op: schema.OpWorkflowStart, tool: "kangentic_start_workflow", operands: []string{"workflow"}},
	{op: schema.OpWorkflowPause, tool: "kangentic_pause_workflow", operands: []string{"workflow"}},
	{op: schema.OpWorkflowResume, tool: "kangentic_resume_workflow", operands: []string{"workflow"}},

	{op: schema.OpLayout, tool: "kangentic_list_columns"},
	{op: schema.OpColumnList, tool: "kangentic_list_columns"},
	{op: schema.OpColumnAdd, tool: "kangentic_create_column", operands: []string{"name"}},
	{op: schema.OpColumnEdit, tool: "kangentic_update_column", operands: []string{"column"}},
	{op: schema.OpColumnRemove, tool: "kangentic_delete_column", operands: []string{"column"}},
	{op: schema.OpAutomationList, tool: "kangentic_list_automations", operands: []string{"column"}},
	{op: schema.OpProfileList, tool: "kangentic_list_board_profiles"},

	{op: schema.OpList, tool: "kanban_search_tasks"},
	{op: schema.OpList, option: "all", tool: "kanban_search_tasks"},
	{op: schema.OpShow, tool: "kanban_get_task", operands: []string{"task_id"}},
	{op: schema.OpEdit, tool: "kanban_update_task", operands: []string{"task_id"}},
	{op: schema.OpMove, tool: "kanban_update_task", operands: []string{"task_id", "status"}},
	{op: schema.OpDelete, tool: "kanban_delete_task", operands: []string{"task_id"}},
}

// argumentsFor reports false if the tool cannot do the whole action.
func (e equivalent) argumentsFor(action schema.Action) (map[string]string, bool) {
	operands := action.Args
	if action.Task != "" {
		operands = slices.Concat([]string{action.Task}, action.Args)
	}
	if action.Op != e.op || len(operands) > len(e.operands) || !e.takes(action.Options) {
		return nil, false
	}
	arguments := map[string]string{}
	for i, operand := range operands {
		arguments[e.operands[i]] = operand
	}
	if e.optionArgument != "" {
		arguments[e.optionArgument] = action.Options[0].Value
	}
	return arguments, true
}

func (e equivalent) takes(options []schema.ActionOption) bool {
	if e.option == "" {
		return len(options) == 0
	}
	return len(options) == 1 && options[0].Name == e.option
}

// onlyForPerson reports whether an agent that ran the action's command would be refused, or would need a terminal.
func onlyForPerson(action schema.Action) bool {
	switch action.Op {
	case schema.OpApprove, schema.OpReject, schema.OpRetry, schema.OpMerge, schema.OpApply,
		schema.OpAuthorize, schema.OpWork, schema.OpDiscard, schema.OpConfigSet, schema.OpAttach, schema.OpPurge:
		return true
	case schema.OpLand, schema.OpRevert:
		return true
	case schema.OpReview:
		return slices.Contains(action.Options, schema.ActionOption{Name: "send"})
	case schema.OpRecover:
		return slices.Contains(action.Options, schema.ActionOption{Name: "accept"})
	case schema.OpPullRequest:
		return len(action.Options) == 0 // that opens one; the options only link or unlink
	}
	return false
}

// advice is an action with the way in which a client of this server can have it done.
type advice struct {
	schema.Action
	// Tool is empty if only the Command does it.
	Tool      string            `json:"tool,omitempty"`
	Arguments map[string]string `json:"arguments,omitempty"`
	Command   string            `json:"command,omitempty"`
	ForPerson bool              `json:"forPerson,omitempty"`
	remark    string
}

// words is the advice as it stands in a sentence.
func (a advice) words() string {
	if a.ForPerson {
		return a.String() + " (a command for a person to run)"
	}
	if a.Tool == "" {
		return a.String() + " (a shell command)"
	}
	var text strings.Builder
	text.WriteString(a.Tool)
	if a.remark != "" {
		text.WriteString(" (" + a.remark + ")")
	}
	if len(a.Arguments) > 0 {
		text.WriteString(" ")
		_ = api.WriteJSON(&text, a.Arguments) // strings always encode, and a Builder never fails
	}
	return strings.TrimSpace(text.String())
}

// adviser words the actions of one call.
type adviser struct {
	// offered holds the names of the server's tools.
	offered []string
	// project is the other board that the call named, if any. The next call must name it too.
	project string
}

// advise takes the kind of the error or notice that names the action.
func (a adviser) advise(kind schema.NoticeKind, action schema.Action) advice {
	// What the caller was forbidden to do, a tool would refuse again.
	if kind == schema.ErrorForbidden || onlyForPerson(action) {
		return advice{Action: action, Command: action.Command(), ForPerson: true}
	}
	for _, candidate := range equivalents {
		arguments, fits := candidate.argumentsFor(action)
		if !fits || !slices.Contains(a.offered, candidate.tool) {
			continue
		}
		if a.project != "" {
			arguments["project"] = a.project
		}
		return advice{Action: action, Tool: candidate.tool, Arguments: arguments, remark: candidate.remark}
	}
	return advice{Action: action, Command: action.Command()}
}

// advisedProblem is a problem that is worded for an agent. Its Next takes the place of the embedded one.
type advisedProblem struct {
	api.Problem
	Next []advice `json:"next,omitempty"`
}

// advisedNotice is a notice that is worded for an agent. Its Next takes the place of the embedded one.
type advisedNotice struct {
	schema.Notice
	Next []advice `json:"next,omitempty"`
}

func (a adviser) problem(err error) advisedProblem {
	problem := api.ProblemOf(err)
	advise := func(action schema.Action) advice { return a.advise(problem.Kind, action) }
	problem.Message = problem.Worded(func(action schema.Action) string { return advise(action).words() })
	return advisedProblem{Problem: problem, Next: api.Map(problem.Next, advise)}
}

func (a adviser) notice(notice schema.Notice) advisedNotice {
	advise := func(action schema.Action) advice { return a.advise(notice.Kind, action) }
	notice.Text = notice.Worded(func(action schema.Action) string { return advise(action).words() })
	return advisedNotice{Notice: notice, Next: api.Map(notice.Next, advise)}
}
