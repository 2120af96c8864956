package mcp

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks"
	"kangentic/schema"
)

func sessionTools() []tool {
	return []tool{
		define("kangentic_list_sessions", reads, "List the sessions of a task, or of all, newest first.", listSessions),
		define("kangentic_get_session_history", reads, "Read the conversation, with tool output, of the session that had a task before you.", sessionHistory),
		define("kangentic_get_transcript", reads, "Read the end of a session's conversation. view result is only the last reply.", transcript),
		define("kangentic_get_session_events", reads, "List a session's changes of state with their reasons, newest first.",
			func(c *call, in sessionPage) (page[session.Change], error) {
				changes, err := c.timeline(in.namedSession)
				return newestFirst(changes, in.paging, err)
			}),
		define("kangentic_get_activity_intervals", reads, "List how long a session spent running, waiting and idle, newest first.",
			func(c *call, in sessionPage) (page[session.Interval], error) {
				changes, err := c.timeline(in.namedSession)
				return newestFirst(session.Intervals(changes, time.Now()), in.paging, err)
			}),
		define("kangentic_get_handoff_context", reads, "Get who had a task before you, their last reply and their history file.",
			func(c *call, in ownTask) (hooks.Handoff, error) { return c.handoff(in.TaskID) }),
		define("kangentic_send_session_message", adds, "Type a message, as it is, into another task's agent.", steer),
		define("kangentic_get_session_messages_sent", reads, "List the messages sent to a session or task, or to any, newest first.", messagesSent),
		define("kangentic_reserve_dev_ports", adds, "Reserve free ports for a task's dev servers, until it has count (1 to 10).", reservePorts),
		define("kangentic_check_dev_ports", reads, "Say whether ports, or a task's, are in use or reserved.", checkPorts),
	}
}

type namedSession struct {
	TaskID    string `json:"taskId,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
	inProject
}

type sessionPage struct {
	namedSession
	paging
}

// ref means the caller's own session if none is named.
func (c *call) ref(in namedSession) (ref hooks.SessionRef, err error) {
	ref = (hooks.SessionRef{Task: in.TaskID, Session: in.SessionID})
	if in.SessionID == "" {
		ref.Task, err = c.own(in.TaskID)
	}
	return ref, err
}

func (c *call) timeline(in namedSession) ([]session.Change, error) {
	ref, err := c.ref(in)
	if err != nil {
		return nil, err
	}
	_, changes, err := c.Timeline(c.ctx, ref)
	return changes, err
}

func (c *call) handoff(name string) (hooks.Handoff, error) {
	name, err := c.own(name)
	if err != nil {
		return hooks.Handoff{}, err
	}
	return c.Handoff(c.ctx, name)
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

func listSessions(c *call, in struct {
	TaskID string `json:"taskId,omitempty"`
	paging
	inProject
}) (page[sessionLine], error) {
	sessions, err := c.Sessions(c.ctx, in.TaskID)
	return newestFirst(each(sessions, func(s hooks.SessionPointer) sessionLine {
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
	}), in.paging, err)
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

func steer(c *call, in struct {
	namedSession
	Message string   `json:"message"`
	When    delivery `json:"deliverWhen,omitempty"`
}) (receipt, error) {
	if in.TaskID == "" && in.SessionID == "" {
		return receipt{}, errors.New("give taskId or sessionId; kangentic_list_sessions lists them")
	}
	when := session.Now
	if in.When == deliverIdle {
		when = session.WhenIdle
	}
	sent, err := c.Steer(c.ctx, hooks.SessionRef{Task: in.TaskID, Session: in.SessionID}, in.Message, when)
	return receipt{ID: sent.ID, Task: sent.Task, Session: sent.Session, Status: sent.Status}, err
}

func messagesSent(c *call, in struct {
	sessionPage
	Status hooks.Delivery `json:"status,omitempty"`
}) (page[hooks.Message], error) {
	messages, err := c.Messages(c.ctx, in.TaskID)
	return newestFirst(slices.DeleteFunc(messages, func(m hooks.Message) bool {
		return in.Status != "" && m.Status != in.Status || in.SessionID != "" && string(m.Session) != in.SessionID
	}), in.paging, err)
}

type ports[T any] struct {
	Ports []T `json:"ports"`
}

func reservePorts(c *call, in struct {
	ownTask
	Count *int `json:"count,omitempty"`
}) (ports[int], error) {
	name, err := c.own(in.TaskID)
	if err != nil {
		return ports[int]{}, err
	}
	count := 1
	if in.Count != nil {
		count = *in.Count
	}
	reserved, err := c.ReservePorts(c.ctx, name, count)
	return ports[int]{reserved}, err
}

func checkPorts(c *call, in struct {
	ownTask
	Ports []int `json:"ports,omitempty"`
}) (_ ports[hooks.Port], err error) {
	const most = 20
	if len(in.Ports) > most {
		err = fmt.Errorf("ports has %d entries and the limit is %d", len(in.Ports), most)
	} else if len(in.Ports) == 0 {
		in.TaskID, err = c.own(in.TaskID)
	}
	if err != nil {
		return ports[hooks.Port]{}, err
	}
	checked, err := c.CheckPorts(c.ctx, in.TaskID, in.Ports)
	return ports[hooks.Port]{checked}, err
}
