package rest

import (
	"net/http"

	"kangentic/hooks"
)

func gateRoutes() []route {
	return []route{
		define("POST /api/tasks/{task}/approve", http.StatusOK, "approveTask",
			"Pass a card through its gate, or land one that is offered for landing. Only a person may.", approve),
		define("POST /api/tasks/{task}/reject", http.StatusOK, "rejectTask",
			"Send a card back from its gate, or from a column that lands. Only a person may.", reject),
	}
}

func approve(c *call, in struct{ namedTask }) (hooks.Task, error) {
	answered, err := c.Project.Answer(c.Ctx, hooks.Answer{Task: in.Task, Approve: true}, hooks.GateSubject)
	return answered.Task, err
}

func reject(c *call, in struct {
	namedTask
	Reason string `json:"reason,omitempty" jsonschema:"for the next agent, and for a comment"`
}) (hooks.Task, error) {
	answered, err := c.Project.Answer(c.Ctx, hooks.Answer{Task: in.Task, Reason: in.Reason}, hooks.GateSubject)
	return answered.Task, err
}
