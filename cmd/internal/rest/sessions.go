package rest

import (
	"net/http"

	"kangentic/adapters/session"
	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func sessionRoutes() []route {
	return []route{
		define("GET /api/sessions", http.StatusOK, "listSessions",
			"List sessions, teammates' too, oldest first.", listSessions),
		define("POST /api/tasks/{task}/spawn", http.StatusOK, "spawnSession",
			"Start or resume a task's agent. A card in To Do first moves to the first column that runs agents.", spawn),
		define("POST /api/tasks/{task}/pause", http.StatusOK, "pauseSession",
			"Suspend a task's agent.", pause),
		define("POST /api/tasks/{task}/messages", http.StatusOK, "sendMessage",
			"Send a message to a task's agent. "+
				"A person's request lasts until the agent takes it; an agent's message is queued.", send),
		define("GET /api/tasks/{task}/transcript", http.StatusOK, "getTranscript",
			"Read the conversation of a task's agent.", transcript),
		define("GET /api/tasks/{task}/screen", http.StatusOK, "getScreen",
			"Get the text on the terminal of a task's agent.", getScreen),
	}
}

type screen struct {
	Screen string `json:"screen"`
}

func getScreen(c *call, in struct {
	namedTask
	Scrollback bool `json:"scrollback,omitempty" jsonschema:"Begin with the lines that have left the screen."`
}) (screen, error) {
	peek := c.Project.Peek
	if in.Scrollback {
		peek = c.Project.Terminals().Scrollback
	}
	text, err := peek(c.Ctx, in.Task)
	return screen{Screen: text}, err
}

func listSessions(c *call, in struct {
	Task string `json:"task,omitempty" jsonschema:"Only this task's."`
	api.Paging
}) (api.Page[hooks.SessionPointer], error) {
	sessions, err := c.Project.Sessions(c.Ctx, in.Task)
	if err != nil {
		return api.Page[hooks.SessionPointer]{}, err
	}
	return api.PageOf(sessions, in.Paging), nil
}

func spawn(c *call, in struct {
	namedTask
	Agent schema.AgentName `json:"agent,omitempty" jsonschema:"Run this one, whatever the column says."`
	Base  schema.Branch    `json:"base,omitempty" jsonschema:"Make this branch the task's base."`
	Fresh bool             `json:"fresh,omitempty" jsonschema:"Start over from the base, on a new branch."`
}) (hooks.Task, error) {
	spawned, err := c.Project.Spawn(c.Ctx, hooks.Spawn{Task: in.Task, Agent: in.Agent, Base: in.Base, Fresh: in.Fresh})
	return spawned.Task, err
}

func pause(c *call, in namedTask) (hooks.Task, error) { return c.Project.Pause(c.Ctx, in.Task) }

func send(c *call, in struct {
	namedTask
	Message  string `json:"message"`
	WhenIdle bool   `json:"whenIdle,omitempty" jsonschema:"Wait for the agent's turn to end, even if it could take the message now."`
}) (hooks.Task, error) {
	when := session.Now
	if in.WhenIdle {
		when = session.WhenIdle
	}
	return c.Project.Send(c.Ctx, in.Task, in.Message, when)
}

func transcript(c *call, in struct {
	namedTask
	Session string `json:"session,omitempty" jsonschema:"An earlier session's id."`
	Tools   bool   `json:"tools,omitempty" jsonschema:"Keep tool calls whole, with their output."`
	Last    int    `json:"last,omitempty" jsonschema:"Only this many entries, from the end."`
}) (hooks.Transcript, error) {
	return c.Project.Transcript(c.Ctx, hooks.TranscriptQuery{
		SessionRef: hooks.SessionRef{Task: in.Task, Session: in.Session},
		Tools:      in.Tools,
		Last:       in.Last,
	})
}
