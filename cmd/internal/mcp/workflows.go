package mcp

import (
	"cmp"

	"kangentic/cmd/internal/api"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func workflowTools() []tool {
	return []tool{
		define("kangentic_list_workflows", reads,
			"List the workflows: sets of tasks that start each other.", listWorkflows),
		define("kangentic_get_workflow", reads, "Get a workflow's tasks, routes, and what each waits for.", getWorkflow),
		define("kangentic_save_workflow", adds,
			"Create a workflow, or add to one. A link names tasks by key or id. Nothing starts yet.", saveWorkflow),
		define("kangentic_add_workflow_task", adds, "Add a new task to a workflow.", addWorkflowTask),
		define("kangentic_link_workflow_tasks", adds, "Make blocked wait until blocker is done and merged.", linkTasks),
		define("kangentic_unlink_workflow_tasks", replaces, "Stop blocked waiting for blocker.", unlinkTasks),
		define("kangentic_set_task_route", replaces,
			"Set the columns that a task goes through. Gates always stay.", setTaskRoute),
		define("kangentic_remove_from_workflow", replaces, "Take a task out of a workflow.", removeFromWorkflow),
		define("kangentic_start_workflow", adds, "Start a workflow, and so its tasks' agents.", startWorkflow),
		define("kangentic_pause_workflow", replaces, "Suspend a workflow's agents, and start no more.", pauseWorkflow),
		define("kangentic_resume_workflow", adds, "Go on with a paused workflow.", startWorkflow),
		define("kangentic_delete_workflow", replaces, "Delete a workflow, and keep its tasks.", deleteWorkflow),
		define("kangentic_cancel_task", replaces, "Give up a task, and those that wait for it.", cancelTask),
	}
}

type namedWorkflow struct {
	Workflow string `json:"workflow"`
	inProject
}

func (in namedWorkflow) edit(c *call, edit hooks.WorkflowEdit) (workflow, error) {
	edit.Workflow = cmp.Or(in.Workflow, " ") // an empty name would make a new one
	return workflowOf(c.Project.EditWorkflow(c.Ctx, edit))
}

type workflowTask struct {
	namedWorkflow
	Task string `json:"task"`
}

type link struct {
	Blocker string `json:"blocker"`
	Blocked string `json:"blocked"`
}

func (l link) stored() hooks.WorkflowLink { return hooks.WorkflowLink(l) }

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

// workflowOf takes the results of an operation on a workflow.
func workflowOf(w hooks.Workflow, err error) (workflow, error) {
	if err != nil {
		return workflow{}, err
	}
	tasks := api.Map(w.Tasks, func(m hooks.Member) member {
		return member{card: cardOf(m.Task), After: m.After, Route: m.Route, WaitsFor: m.WaitsFor}
	})
	return workflow{ID: w.ID, Title: w.Title, State: w.State, Brief: w.Brief, Tasks: tasks}, nil
}

func getWorkflow(c *call, in namedWorkflow) (workflow, error) {
	return workflowOf(c.Project.Workflow(c.Ctx, in.Workflow))
}

func startWorkflow(c *call, in namedWorkflow) (workflow, error) {
	return workflowOf(c.Project.StartWorkflow(c.Ctx, in.Workflow))
}

func pauseWorkflow(c *call, in namedWorkflow) (workflow, error) {
	return workflowOf(c.Project.PauseWorkflow(c.Ctx, in.Workflow))
}

func deleteWorkflow(c *call, in namedWorkflow) (workflow, error) {
	return workflowOf(c.Project.DeleteWorkflow(c.Ctx, in.Workflow))
}

func linkTasks(c *call, in workflowLink) (workflow, error) {
	return in.edit(c, hooks.WorkflowEdit{Links: []hooks.WorkflowLink{in.stored()}})
}

func unlinkTasks(c *call, in workflowLink) (workflow, error) {
	return in.edit(c, hooks.WorkflowEdit{Unlinks: []hooks.WorkflowLink{in.stored()}})
}

func setTaskRoute(c *call, in struct {
	workflowTask
	route
}) (workflow, error) {
	task := hooks.MemberEdit{Existing: in.Task, Route: (*gitboard.Route)(&in.route)}
	return in.edit(c, hooks.WorkflowEdit{Tasks: []hooks.MemberEdit{task}})
}

func removeFromWorkflow(c *call, in workflowTask) (workflow, error) {
	return in.edit(c, hooks.WorkflowEdit{Remove: []string{in.Task}})
}

func cancelTask(c *call, in struct {
	namedTask
	Reason string `json:"reason,omitempty"`
}) (api.Page[card], error) {
	canceled, err := c.Project.Cancel(c.Ctx, in.TaskID, in.Reason)
	if err != nil {
		return api.Page[card]{}, err
	}
	return api.PageOf(api.Map(canceled, cardOf), api.Paging{}), nil
}

func listWorkflows(c *call, in struct {
	Finished bool `json:"includeFinished,omitempty"`
	projectPage
}) (api.Page[workflow], error) {
	all, err := c.Project.Workflows(c.Ctx)
	if err != nil {
		return api.Page[workflow]{}, err
	}
	var listed []workflow
	for _, w := range all {
		if in.Finished || w.State != hooks.WorkflowFinished {
			listed = append(listed, workflow{ID: w.ID, Title: w.Title, State: w.State})
		}
	}
	return api.PageOf(listed, in.Paging), nil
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
		Key:         t.Key,
		Existing:    t.Existing,
		Title:       t.Title,
		Description: t.Description,
		Priority:    t.Priority,
		Labels:      t.Labels,
		Route:       (*gitboard.Route)(&t.route),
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
	return workflowOf(c.Project.EditWorkflow(c.Ctx, hooks.WorkflowEdit{
		Workflow: in.Workflow,
		Title:    in.Title,
		Brief:    in.Brief,
		Tasks:    api.Map(in.Tasks, plannedTask.member),
		Links:    api.Map(in.Links, link.stored),
	}))
}

func addWorkflowTask(c *call, in struct {
	namedWorkflow
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	WaitsFor    []string `json:"waitsFor,omitempty"`
	route
}) (workflow, error) {
	const key = "\x00" // the links need a key, and this one cannot be taken for the name of a task
	added := plannedTask{Key: key, Title: in.Title, Description: in.Description, route: in.route}
	return in.edit(c, hooks.WorkflowEdit{
		Tasks: []hooks.MemberEdit{added.member()},
		Links: api.Map(in.WaitsFor, func(blocker string) hooks.WorkflowLink {
			return hooks.WorkflowLink{Blocker: blocker, Blocked: added.Key}
		}),
	})
}
