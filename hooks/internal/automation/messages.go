package automation

import (
	"fmt"
	"strings"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Delivery is how a message stands.
type Delivery string

// A message is Queued until it is Delivered or Undelivered. One that is Refused was never queued.
const (
	Queued      Delivery = "queued"
	Delivered   Delivery = "delivered"
	Refused     Delivery = "refused"
	Undelivered Delivery = "failed"
)

// Message is an attempt to put an agent's words, or anyone's comment, before a task's agent.
type Message struct {
	ID      session.MessageID `json:"id"`
	At      time.Time         `json:"at,omitzero"`
	Task    schema.TaskID     `json:"task,omitempty"`
	Session schema.SessionID  `json:"session,omitempty"`
	From    Sender            `json:"from,omitzero"`
	// Comment is set if the message passes on that comment.
	Comment schema.EventID `json:"comment,omitempty"`
	// Text is cut to its first 2,000 characters.
	Text   string   `json:"text,omitempty"`
	Status Delivery `json:"status"`
	Detail string   `json:"detail,omitempty"`
}

// Sender is who a message is from. The agent that gets it is not told.
type Sender struct {
	Actor   schema.Actor     `json:"actor"`
	Agent   schema.AgentName `json:"agent,omitempty"`
	Task    schema.TaskID    `json:"task,omitempty"`
	Session schema.SessionID `json:"session,omitempty"`
}

const (
	messagePrefix = "m-"
	// A task's agent takes no more than floodCount messages from other agents in floodWindow,
	// so that two cannot talk for ever.
	floodCount  = 30
	floodWindow = 5 * time.Minute
)

// IsMessage tells a Message's id from a Run's.
func IsMessage(id session.MessageID) bool { return strings.HasPrefix(string(id), messagePrefix) }

// MessageLog is a clone's record of the messages for one task.
type MessageLog struct{ lines private.Lines[Message] }

// OpenMessageLog returns a task's log.
func OpenMessageLog(board home.Board, task schema.TaskID) MessageLog {
	return MessageLog{lines: private.Lines[Message](board.Messages(task))}
}

// Admit records an attempt that is made now. Unless it has a Status, it is Queued, or Refused as one too many.
func (l MessageLog) Admit(m Message, now time.Time) (Message, error) {
	m.ID = session.MessageID(messagePrefix + NewRunID())
	m.At = now.UTC()
	m.Text = fmt.Sprintf("%.2000s", m.Text)
	err := l.lines.Extend(func(earlier []Message) []Message {
		if m.Status == "" {
			m.Status, m.Detail = admission(m, earlier)
		}
		return []Message{m}
	})
	return m, err
}

func admission(m Message, earlier []Message) (status Delivery, detail string) {
	if m.From.Actor != schema.ActorAgent {
		return Queued, ""
	}
	recent := 0
	for _, other := range earlier {
		if other.From.Actor == schema.ActorAgent && other.Status == Queued && m.At.Sub(other.At) < floodWindow {
			recent++
		}
	}
	if recent < floodCount {
		return Queued, ""
	}
	return Refused, fmt.Sprintf("it has had %d messages from agents in 5 minutes; wait, and say it all in one",
		floodCount)
}

// Settle records how a message ended.
func (l MessageLog) Settle(id session.MessageID, status Delivery, detail string) error {
	return l.lines.Append(Message{ID: id, Status: status, Detail: detail})
}

// Read returns the attempts, oldest first.
func (l MessageLog) Read() ([]Message, error) {
	entries, err := l.lines.Read()
	if err != nil {
		return nil, err
	}
	var messages []Message
	index := map[session.MessageID]int{}
	for _, entry := range entries {
		if at, known := index[entry.ID]; known {
			messages[at].Status = entry.Status
			messages[at].Detail = entry.Detail
		} else if entry.Task != "" {
			index[entry.ID] = len(messages)
			messages = append(messages, entry)
		}
	}
	return messages, nil
}
