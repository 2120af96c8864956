package mcp

import (
	"cmp"
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func workflowTools() []tool {
	act := func(name string, does effect, description string, operation func(*hooks.Project, context.Context, string) (hooks.Workflow, error)) tool {
		return define(name, does, description, func(c *call, in namedWorkflow) (workflow, error) {
			return workflowOf(operation(c.Project, c.ctx, in.Workflow))
		})
	}
	return []tool{
		define("kangentic_list_workflows", reads, "List the workflows: sets of tasks that start each other.", listWorkflows),
		act("kangentic_get_workflow", reads, "Get a workflow's tasks, routes, and what each waits for.", (*hooks.Project).Workflow),
		define("kangentic_save_workflow", adds, "Create a workflow, or add to one. A link names tasks by key or id. Nothing starts yet.", saveWorkflow),
		define("kangentic_add_workflow_task", adds, "Add a new task to a workflow.", addWorkflowTask),
		define("kangentic_link_workflow_tasks", adds, "Make blocked wait until blocker is done and merged.", func(c *call, in workflowLink) (workflow, error) {
			return in.edit(c, hooks.WorkflowEdit{Links: []hooks.WorkflowLink{hooks.WorkflowLink(in.link)}})
		}),
		define("kangentic_unlink_workflow_tasks", replaces, "Stop blocked waiting for blocker.", func(c *call, in workflowLink) (workflow, error) {
			return in.edit(c, hooks.WorkflowEdit{Unlinks: []hooks.WorkflowLink{hooks.WorkflowLink(in.link)}})
		}),
		define("kangentic_set_task_route", replaces, "Set the columns that a task goes through. Gates always stay.", func(c *call, in struct {
			workflowTask
			route
		}) (workflow, error) {
			return in.edit(c, hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{{Existing: in.Task, Route: (*gitboard.Route)(&in.route)}}})
		}),
		define("kangentic_remove_from_workflow", replaces, "Take a task out of a workflow.", func(c *call, in workflowTask) (workflow, error) {
			return in.edit(c, hooks.WorkflowEdit{Remove: []string{in.Task}})
		}),
		act("kangentic_start_workflow", adds, "Start a workflow, and so its tasks' agents.", (*hooks.Project).StartWorkflow),
		act("kangentic_pause_workflow", replaces, "Suspend a workflow's agents, and start no more.", (*hooks.Project).PauseWorkflow),
		act("kangentic_resume_workflow", adds, "Go on with a paused workflow.", (*hooks.Project).StartWorkflow),
		act("kangentic_delete_workflow", replaces, "Delete a workflow, and keep its tasks.", (*hooks.Project).DeleteWorkflow),
		define("kangentic_cancel_task", replaces, "Give up a task, and those that wait for it.", func(c *call, in struct {
			namedTask
			Reason string `json:"reason,omitempty"`
		}) (page[card], error) {
			canceled, err := c.Cancel(c.ctx, in.TaskID, in.Reason)
			return pageOf(each(canceled, cardOf), paging{}), err
		}),
	}
}

type namedWorkflow struct {
	Workflow string `json:"workflow"`
	inProject
}

func (in namedWorkflow) edit(c *call, edit hooks.WorkflowEdit) (workflow, error) {
	edit.Workflow = cmp.Or(in.Workflow, " ") // an empty name would make a new one
	return workflowOf(c.EditWorkflow(c.ctx, edit))
}

type workflowTask struct {
	namedWorkflow
	Task string `json:"task"`
}

type link struct {
	Blocker string `json:"blocker"`
	Blocked string `json:"blocked"`
}

type workflowLink struct {
	namedWorkflow
	link
}

type route struct {
	Start string   `json:"routeStart,omitempty"`
	Last  string   `json:"routeLast,omitempty"`
	Skip  []string `json:"skip,omitempty"`
}

type workflow struct {
	ID    schema.TaskID       `json:"id"`
	Title string              `json:"title"`
	State hooks.WorkflowState `json:"state"`
	Brief string              `json:"brief,omitempty"`
	Tasks []member            `json:"tasks,omitempty"`
}

type member struct {
	card
	After    []schema.TaskID `json:"after,omitempty"`
	Route    []string        `json:"route"`
	WaitsFor []string        `json:"waitsFor,omitempty"`
}

func workflowOf(w hooks.Workflow, err error) (workflow, error) {
	return workflow{
		ID:    w.ID,
		Title: w.Title,
		State: w.State,
		Brief: w.Brief,
		Tasks: each(w.Tasks, func(m hooks.Member) member {
			return member{card: cardOf(m.Task), After: m.After, Route: m.Route, WaitsFor: m.WaitsFor}
		}),
	}, err
}

func listWorkflows(c *call, in struct {
	Finished bool `json:"includeFinished,omitempty"`
	projectPage
}) (page[workflow], error) {
	all, err := c.Workflows(c.ctx)
	all = slices.DeleteFunc(all, func(w hooks.Workflow) bool { return w.State == hooks.WorkflowFinished && !in.Finished })
	return pageOf(each(all, func(w hooks.Workflow) workflow { return workflow{ID: w.ID, Title: w.Title, State: w.State} }), in.paging), err
}

type plannedTask struct {
	Key         string          `json:"key,omitempty"`
	Existing    string          `json:"existingTask,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Priority    schema.Priority `json:"priority,omitempty"`
	Labels      []schema.Label  `json:"labels,omitempty"`
	route
}

func (t plannedTask) member() hooks.MemberEdit {
	return hooks.MemberEdit{
		Key: t.Key, Existing: t.Existing, Title: t.Title, Description: t.Description, Priority: t.Priority, Labels: t.Labels, Route: (*gitboard.Route)(&t.route),
	}
}

func saveWorkflow(c *call, in struct {
	Workflow string        `json:"workflow,omitempty"`
	Title    *string       `json:"title,omitempty"`
	Brief    *string       `json:"brief,omitempty"`
	Tasks    []plannedTask `json:"tasks,omitempty"`
	Links    []link        `json:"links,omitempty"`
	inProject
}) (workflow, error) {
	return workflowOf(c.EditWorkflow(c.ctx, hooks.WorkflowEdit{
		Workflow: in.Workflow, Title: in.Title, Brief: in.Brief, Tasks: each(in.Tasks, plannedTask.member),
		Links: each(in.Links, func(l link) hooks.WorkflowLink { return hooks.WorkflowLink(l) }),
	}))
}

func addWorkflowTask(c *call, in struct {
	namedWorkflow
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	WaitsFor    []string `json:"waitsFor,omitempty"`
	route
}) (workflow, error) {
	added := plannedTask{Key: "\x00", Title: in.Title, Description: in.Description, route: in.route}
	return in.edit(c, hooks.WorkflowEdit{
		Tasks: []hooks.MemberEdit{added.member()},
		Links: each(in.WaitsFor, func(blocker string) hooks.WorkflowLink {
			return hooks.WorkflowLink{Blocker: blocker, Blocked: added.Key}
		}),
	})
}
