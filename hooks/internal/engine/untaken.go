package engine

import (
	"slices"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
)

// takeBackUntaken holds again the messages that the last session ended with, as a queued one does when it is paused.
// If one was to be a part of the first prompt, it returns that as first, and has the launch join it again.
func (s *Service) takeBackUntaken(
	task *tasklock.Held, launch *transition.Launch, first session.Message,
) (session.Message, error) {
	memory := task.Memory
	if len(memory.Given) == 0 {
		return first, nil
	}
	last, _, err := s.Sessions.Latest(task.ID)
	if err != nil {
		return first, err
	}
	var untaken []automation.HeldMessage
	for _, given := range memory.Given {
		switch {
		case !slices.Contains(last.Untaken, session.MessageID(given.Run)):
		case given.Text == first.Text: // it has been sent again, since it had not arrived
		case given.InPrompt && first.ID == "" && last.Conversation == "":
			first = whenIdle(given.Run, given.Text)
			launch.JoinsMessage = true
		default:
			untaken = append(untaken, given)
		}
	}
	memory.Held = slices.Concat(untaken, memory.Held)
	return first, nil
}

// noteGiven remembers what a session has started with, in place of the messages that waited for it.
func noteGiven(memory *automation.Memory, launch transition.Launch, first session.Message) {
	memory.Given = nil
	if first.Text != "" {
		opening := automation.HeldMessage{Run: automation.RunID(first.ID), Text: first.Text, InPrompt: launch.JoinsMessage}
		memory.Given = append(memory.Given, opening)
	}
	memory.Given = append(memory.Given, memory.Held...)
	memory.Held = nil
}
