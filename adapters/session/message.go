package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/schema"
)

// MessageID is the sender's name for an enqueued message.
type MessageID string

// Timing says when a message may be typed. None is ever typed at a permission prompt.
type Timing string

// A message goes now, or when the agent is idle.
const (
	Now      Timing = "now" // during a turn, where the agent takes that safely; otherwise like WhenIdle
	WhenIdle Timing = "whenIdle"
)

// Message is text that a supervisor delivers with nobody waiting for it.
type Message struct {
	ID   MessageID `json:"id,omitempty"`
	Text string    `json:"text"`
	When Timing    `json:"when,omitempty"`
}

func checkMessage(text string) error {
	if strings.TrimSpace(text) == "" {
		return schema.Invalid.Errorf("message", "the message is empty; give the text to send")
	}
	return checkLength(text)
}

func checkLength(message string) error {
	if len(message) > schema.MaxTextBytes {
		return schema.Invalid.Errorf("message", "the message is %d bytes, over the limit of %d; put it in a file and name the file",
			len(message), schema.MaxTextBytes)
	}
	return nil
}

// Enqueue returns once a task's supervisor has the message. Its outcome is a
// Happening: Delivered or Undelivered.
func (s *Store) Enqueue(ctx context.Context, task schema.TaskID, m Message) error {
	if err := checkMessage(m.Text); err != nil {
		return err
	}
	_, err := s.supervisors.call(ctx, task, request{Op: opEnqueue, Message: m}, nil)
	return err
}

// Offer is Enqueue that waits to see whether the agent takes the message at once.
func (s *Store) Offer(ctx context.Context, task schema.TaskID, m Message) (delivered bool, err error) {
	if err := checkMessage(m.Text); err != nil {
		return false, err
	}
	answer, err := s.supervisors.call(ctx, task, request{Op: opOffer, Message: m}, nil)
	return answer.Done, err
}

// Send submits text to a task's agent, once, and returns when the agent has
// taken it. If the agent cannot take it yet, Send calls held, which may be nil,
// and waits. If ctx ends during that wait, the text is never typed.
func (s *Store) Send(ctx context.Context, task schema.TaskID, text string, when Timing, held func(reason string)) error {
	if err := checkMessage(text); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c, err := s.supervisors.dial(ctx, task)
	if err != nil {
		return err
	}
	defer c.close()

	// Only the supervisor knows whether it is too late to give up, so wait for its answer.
	stopWatchingContext := context.AfterFunc(ctx, func() { c.finishSending(stopTimeout) })
	defer stopWatchingContext()

	req := request{Op: opSend, Text: text, When: when}
	last, err := c.call(context.WithoutCancel(ctx), req, func(notice reply) bool {
		if held != nil {
			held(notice.Text)
		}
		return true
	})
	if err == nil {
		return nil
	}
	withdrawn := !last.Final || errors.Is(err, errWithdrawn)
	if withdrawn && ctx.Err() != nil {
		return fmt.Errorf("%w: %w", errWithdrawn, ctx.Err())
	}
	return err
}
