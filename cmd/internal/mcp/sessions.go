package mcp

import (
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

func sessionTools() []tool {
	return []tool{
		define("kangentic_list_sessions", reads, "List the sessions of a task, or of all, newest first.", listSessions),
		define("kangentic_get_session_history", reads,
			"Read the conversation, with tool output, of the session that had a task before you.", sessionHistory),
		define("kangentic_get_transcript", reads,
			"Read the end of a session's conversation. view result is only the last reply.", transcript),
		define("kangentic_get_session_events", reads,
			"List a session's changes of state with their reasons, newest first.", sessionEvents),
		define("kangentic_get_activity_intervals", reads,
			"List how long a session spent running, waiting and idle, newest first.", activityIntervals),
		define("kangentic_get_handoff_context", reads,
			"Get who had a task before you, their last reply and their history file.", handoff),
		define("kangentic_send_session_message", adds, "Type a message, as it is, into another task's agent.", sendMessage),
		define("kangentic_get_session_messages_sent", reads,
			"List the messages sent to a session or task, or to any, newest first.", messagesSent),
	}
}

type namedSession struct {
	TaskID    string `json:"taskId,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
	inProject
}

type sessionPage struct {
	namedSession
	api.Paging
}

// sessionOrOwn returns the session that was named, or else the caller's.
func (c *call) sessionOrOwn(in namedSession) (hooks.SessionRef, error) {
	if in.SessionID != "" {
		return hooks.SessionRef{Task: in.TaskID, Session: in.SessionID}, nil
	}
	task, err := c.taskOrOwn(in.TaskID)
	return hooks.SessionRef{Task: task}, err
}

func (c *call) timeline(in namedSession) ([]session.Change, error) {
	ref, err := c.sessionOrOwn(in)
	if err != nil {
		return nil, err
	}
	_, changes, err := c.Project.Timeline(c.Ctx, ref)
	return changes, err
}

func sessionEvents(c *call, in sessionPage) (api.Page[session.Change], error) {
	changes, err := c.timeline(in.namedSession)
	if err != nil {
		return api.Page[session.Change]{}, err
	}
	return newestFirst(changes, in.Paging), nil
}

func activityIntervals(c *call, in sessionPage) (api.Page[session.Interval], error) {
	changes, err := c.timeline(in.namedSession)
	if err != nil {
		return api.Page[session.Interval]{}, err
	}
	return newestFirst(session.Intervals(changes, time.Now()), in.Paging), nil
}

func handoff(c *call, in ownTask) (hooks.Handoff, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return hooks.Handoff{}, err
	}
	return c.Project.Handoff(c.Ctx, name)
}

type sessionLine struct {
	ID     schema.SessionID    `json:"sessionId"`
	Task   schema.TaskID       `json:"taskId"`
	Agent  schema.AgentName    `json:"agent"`
	State  schema.SessionState `json:"state"`
	Reason string              `json:"reason,omitempty"`
	Track  schema.Track        `json:"track"`
	At     time.Time           `json:"at"`
	Local  bool                `json:"local"`
}

func listSessions(c *call, in taskPage) (api.Page[sessionLine], error) {
	sessions, err := c.Project.Sessions(c.Ctx, in.TaskID)
	if err != nil {
		return api.Page[sessionLine]{}, err
	}
	lines := api.Map(sessions, func(s hooks.SessionPointer) sessionLine {
		return sessionLine{
			ID:     s.Session,
			Task:   s.Task,
			Agent:  s.Agent,
			State:  s.State,
			Reason: s.Reason,
			Track:  s.Track,
			At:     s.At,
			Local:  s.Local,
		}
	})
	return newestFirst(lines, in.Paging), nil
}

type delivery string

const (
	deliverNow  delivery = "now"
	deliverIdle delivery = "idle"
)

type receipt struct {
	ID      session.MessageID `json:"id"`
	Task    schema.TaskID     `json:"taskId"`
	Session schema.SessionID  `json:"sessionId"`
	Status  hooks.Delivery    `json:"status"`
}

func sendMessage(c *call, in struct {
	namedSession
	Message string   `json:"message"`
	When    delivery `json:"deliverWhen,omitempty"`
}) (receipt, error) {
	if in.TaskID == "" && in.SessionID == "" {
		return receipt{}, invalidf("give taskId or sessionId; kangentic_list_sessions lists them")
	}
	when := session.Now
	if in.When == deliverIdle {
		when = session.WhenIdle
	}
	sent, err := c.Project.Steer(c.Ctx, hooks.SessionRef{Task: in.TaskID, Session: in.SessionID}, in.Message, when)
	return receipt{ID: sent.ID, Task: sent.Task, Session: sent.Session, Status: sent.Status}, err
}

func messagesSent(c *call, in struct {
	sessionPage
	Status hooks.Delivery `json:"status,omitempty"`
}) (api.Page[hooks.Message], error) {
	messages, err := c.Project.Messages(c.Ctx, in.TaskID)
	if err != nil {
		return api.Page[hooks.Message]{}, err
	}
	messages = slices.DeleteFunc(messages, func(message hooks.Message) bool {
		otherStatus := in.Status != "" && message.Status != in.Status
		otherSession := in.SessionID != "" && string(message.Session) != in.SessionID
		return otherStatus || otherSession
	})
	return newestFirst(messages, in.Paging), nil
}
