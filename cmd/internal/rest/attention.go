package rest

import (
	"net/http"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func attentionRoutes() []route {
	return []route{
		define("GET /api/attention", http.StatusOK, "listAttention",
			"List the tasks that need a person, the most urgent first.", listAttention),
		define("POST /api/tasks/{task}/answer", http.StatusOK, "answerPrompt",
			"Allow, this once, or deny what a task's agent asks. Only a person may, and only while that prompt is open.",
			answerPrompt),
		define("GET /api/notifications", http.StatusOK, "listNotifications",
			"List the notifications that have not ended, oldest first.", listNotifications),
		define("DELETE /api/notifications", http.StatusOK, "clearNotifications",
			"Clear all notifications.", clearNotifications),
		define("DELETE /api/notifications/{notification}", http.StatusOK, "clearNotification",
			"Clear one notification, or those of one task.", clearNotification),
		define("POST /api/sessions/resume", http.StatusOK, "resumeSessions",
			"Resume the sessions that a restart interrupted. One that fails is reported, and the rest go on.",
			resumeSessions),
	}
}

func listAttention(c *call, in struct{ api.Paging }) (api.Page[hooks.Task], error) {
	status, err := c.Project.Status(c.Ctx)
	return api.PageOf(status.NeedsPerson, in.Paging), err
}

func answerPrompt(c *call, in struct {
	namedTask
	Prompt schema.PromptID `json:"prompt" jsonschema:"The id in the task's session.prompt."`
	Answer schema.Permit   `json:"answer" jsonschema:"allow or deny."`
}) (hooks.Task, error) {
	return c.Project.Attend().AnswerPrompt(c.Ctx, in.Task, in.Prompt, in.Answer)
}

func listNotifications(c *call, in struct{ api.Paging }) (api.Page[hooks.Notification], error) {
	notifications, err := c.Project.Notifications(c.Ctx, false)
	return api.PageOf(notifications, in.Paging), err
}

type clearedNotifications struct {
	Cleared []hooks.Notification `json:"cleared"`
}

func clearNotifications(c *call, _ struct{}) (clearedNotifications, error) {
	cleared, err := c.Project.Notifications(c.Ctx, true)
	return clearedNotifications{Cleared: cleared}, err
}

func clearNotification(c *call, in struct {
	Notification string `json:"notification" jsonschema:"A notification's id, or a task."`
}) (clearedNotifications, error) {
	cleared, err := c.Project.Attend().ClearNotifications(c.Ctx, in.Notification)
	return clearedNotifications{Cleared: cleared}, err
}

type resumedSessions struct {
	Sessions []hooks.Resumption `json:"sessions"`
}

func resumeSessions(c *call, _ struct{}) (resumedSessions, error) {
	all, err := c.Project.Attend().ResumeAll(c.Ctx)
	return resumedSessions{Sessions: all}, err
}
