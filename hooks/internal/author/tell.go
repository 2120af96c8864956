package author

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/agent"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/engine"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Told is a text that a task's author has been given. The agent takes it as soon as it is idle.
type Told struct {
	Task    schema.TaskID     `json:"task"`
	Agent   schema.AgentName  `json:"agent"`
	Session schema.SessionID  `json:"session"`
	Message session.MessageID `json:"message"`
	// Column is where the card is now. MovedFrom is the one that it left for this, or empty if it stayed.
	Column    string `json:"column"`
	MovedFrom string `json:"movedFrom,omitempty"`
	// Queued is true if the agent waits for a place to run.
	Queued bool `json:"queued,omitempty"`
}

// Tell makes a text the next message of a task's author, and does not wait for a busy one. An author that is not running
// is resumed, in the column where it last worked; that move runs no automations. A task that has had no agent in this
// clone gets one. Tell takes the task's lock.
func (s *Service) Tell(ctx context.Context, id schema.TaskID, text string) (Told, error) {
	if err := agent.CheckMessage(text); err != nil {
		return Told{}, err
	}
	var told Told
	err := s.TaskLocks.With(id, func(task *tasklock.Held) (err error) {
		told, err = s.tell(ctx, task, text)
		return err
	})
	return told, err
}

// CheckOpen refuses a finished task, which Tell would reopen: one in Done, or one whose work has landed and whose card
// would have to move. landed says whether it has.
func (s *Service) CheckOpen(ctx context.Context, id schema.TaskID, landed bool) error {
	where, err := s.locate(ctx, id)
	if err != nil {
		return err
	}
	reopen := schema.OpMove.On(id, where.to.Name)
	switch {
	case landed && !where.from.Is(where.to):
		return schema.Conflict.Errorf("", "the work of %s has landed, so its agent was not told; %s reopens it",
			where.summary, reopen)
	case where.from.Role == schema.RoleDone:
		return schema.Conflict.Errorf("", "%s is in %s, so its agent was not told; %s reopens it",
			where.summary, where.from.Name, reopen)
	}
	return nil
}

// Withdraw keeps messages that a stopped agent never took from going to the task's next session.
func (s *Service) Withdraw(id schema.TaskID, messages []session.MessageID) error {
	if len(messages) == 0 {
		return nil
	}
	isWithdrawn := func(held automation.HeldMessage) bool { return slices.Contains(messages, session.MessageID(held.Run)) }
	return s.TaskLocks.With(id, func(task *tasklock.Held) error {
		task.Memory.Given = slices.DeleteFunc(task.Memory.Given, isWithdrawn)
		return task.Memory.Save()
	})
}

func (s *Service) tell(ctx context.Context, task *tasklock.Held, text string) (Told, error) {
	where, err := s.locate(ctx, task.ID)
	if err != nil {
		return Told{}, err
	}
	if err := s.checkTelling(task.ID, where); err != nil {
		return Told{}, err
	}
	log := automation.OpenMessageLog(s.Clone.Home, task.ID)
	attempt := automation.Message{Task: task.ID, Session: where.author.ID, From: s.Caller.Sender(), Text: text}
	attempt, err = log.Admit(attempt, s.Now())
	if err != nil {
		return Told{}, err
	}
	if attempt.Status == automation.Refused {
		return Told{}, fmt.Errorf("the agent of %s was not told, since %s", where.summary, attempt.Detail)
	}
	message := session.Message{ID: attempt.ID, Text: text, When: session.WhenIdle}
	if err := s.hand(ctx, task, where, message); err != nil {
		return Told{}, errors.Join(err, log.Settle(message.ID, automation.Undelivered, err.Error()))
	}

	record, _, err := s.Sessions.Latest(task.ID)
	told := Told{
		Task:    task.ID,
		Agent:   record.Agent,
		Session: record.ID,
		Message: message.ID,
		Column:  where.to.Name,
		Queued:  record.State == schema.SessionQueued,
	}
	if !where.from.Is(where.to) {
		told.MovedFrom = where.from.Name
	}
	return told, err
}

func (s *Service) checkTelling(id schema.TaskID, where whereabouts) error {
	capabilities, _ := adapters.CapabilitiesOf(where.author.Agent)
	switch {
	case s.Caller.OwnsTask(id):
		return schema.Forbidden.Errorf("", "%s is your own task, so there is no other agent to hand this to; "+
			"do it yourself, or say in a comment what is needed", where.summary)
	case where.latest.Paused && !s.Caller.IsPerson():
		return schema.Conflict.Errorf("", "a person has paused the agent of %s, so it is not told; %s continues it",
			where.summary, schema.OpResume.On(id))
	case capabilities.OneTurn && where.author.State.Live():
		return schema.Conflict.Errorf("", "%s takes no messages while it works on %s; try again when it has ended",
			capabilities.DisplayName, where.summary)
	}
	return nil
}

// hand gives the message to the author's supervisor, after starting that if need be.
func (s *Service) hand(ctx context.Context, task *tasklock.Held, where whereabouts, message session.Message) error {
	if where.takesMessage() {
		err := s.enqueue(ctx, task, message)
		if !errors.Is(err, session.ErrNotLive) {
			return err
		}
	}
	change := engine.Change{
		Task:   task.ID,
		Kind:   engine.Quiet,
		Intent: transition.Spawn,
		Draft:  func(d *gitboard.Draft) error { return d.Move(task.ID, where.to, gitboard.Place{}) },
		Start: engine.Start{
			Conversation: where.author.ID,
			Opening:      automation.HeldMessage{Run: automation.RunID(message.ID), Text: message.Text},
		},
	}
	moved, err := s.Engine.MoveHeld(ctx, task, change)
	switch {
	case err != nil:
		return err
	case moved.Started == nil: // the agent was running, and has stayed on
		return s.enqueue(ctx, task, message)
	case moved.Started.JoinsMessage:
		log := automation.OpenMessageLog(s.Clone.Home, task.ID)
		return log.Settle(message.ID, automation.Delivered, "it is a part of the agent's first prompt")
	}
	return nil
}

func (s *Service) enqueue(ctx context.Context, task *tasklock.Held, message session.Message) error {
	if err := s.Rows.Enqueue(ctx, task, message); err != nil {
		return err
	}
	return task.Memory.Save()
}
