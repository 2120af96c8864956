package rest

import (
	"net/http"

	"kangentic/hooks"
	"kangentic/schema"
)

func landRoutes() []route {
	return []route{
		define("POST /api/land", http.StatusOK, "landTasks",
			"Land tasks one after another, and say what became of each. Only a person may.", landTasks),
		define("POST /api/tasks/{task}/land", http.StatusOK, "landTask",
			"Check a task as merged with its base, and put it there. Only a person may.", landTask),
		define("POST /api/tasks/{task}/revert", http.StatusOK, "revertTask",
			"Land the inverse of a task's work, and reopen its card. Only a person may.", revertTask),
	}
}

type revertChoices struct {
	Via      schema.LandVia `json:"via,omitempty" jsonschema:"local, push or pr; by default the team's landVia"`
	Message  string         `json:"message,omitempty"`
	NoVerify bool           `json:"noVerify,omitempty" jsonschema:"skip git's hooks, but never the checks"`
}

func (c revertChoices) options() hooks.LandOptions {
	return hooks.LandOptions{Via: c.Via, Message: c.Message, NoVerify: c.NoVerify, NoTerminal: true}
}

type landChoices struct {
	revertChoices
	Strategy schema.LandStrategy `json:"strategy,omitempty" jsonschema:"squash, rebase or merge; by default the team's landStrategy"`
	Fix      bool                `json:"fix,omitempty" jsonschema:"hand a conflict or a failure to the task's agent"`
	Commit   bool                `json:"commit,omitempty" jsonschema:"commit uncommitted files first"`
}

func (c landChoices) options() hooks.LandOptions {
	options := c.revertChoices.options()
	options.Strategy = c.Strategy
	options.Fix = c.Fix
	options.Commit = c.Commit
	return options
}

type landedLine struct {
	Tasks []hooks.LandedTask `json:"tasks"`
}

func landTasks(c *call, in struct {
	Tasks []string `json:"tasks"`
	landChoices
}) (landedLine, error) {
	line, err := c.Project.Landing().Land(c.Ctx, in.Tasks, in.options())
	return landedLine{Tasks: line}, err
}

func landTask(c *call, in struct {
	namedTask
	landChoices
}) (hooks.LandedTask, error) {
	line, err := c.Project.Landing().Land(c.Ctx, []string{in.Task}, in.options())
	if err != nil {
		return hooks.LandedTask{}, err
	}
	return line[0], line.Err()
}

func revertTask(c *call, in struct {
	namedTask
	revertChoices
}) (hooks.LandedTask, error) {
	reverted, err := c.Project.Landing().Revert(c.Ctx, in.Task, in.options())
	if err != nil {
		return hooks.LandedTask{}, err
	}
	return reverted, reverted.Err()
}
