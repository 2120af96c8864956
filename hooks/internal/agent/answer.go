package agent

import (
	"context"
	"errors"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// OpenPrompt returns what a task's agent asks, for a person who is about to answer it. It is nil if that is not known.
func (s *Service) OpenPrompt(ctx context.Context, name string) (*schema.Prompt, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.Caller.NeedsPerson(howToAnswer(task)); err != nil {
		return nil, err
	}
	record, _, err := s.Sessions.Latest(task.ID)
	return record.Prompt, err
}

// AnswerPrompt gives a person's answer to one prompt of a task's agent. It is refused if that prompt is not the open one.
func (s *Service) AnswerPrompt(
	ctx context.Context, name string, prompt schema.PromptID, permit schema.Permit,
) (view.Task, error) {
	task, err := s.Records.SessionTask(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	if err := s.Caller.NeedsPerson(howToAnswer(task)); err != nil {
		return view.Task{}, err
	}
	err = s.Sessions.Answer(ctx, task.ID, prompt, permit)
	if errors.Is(err, session.ErrNotLive) {
		return view.Task{}, s.explainNotLive(task, err)
	}
	if isFromOlderSupervisor(err) {
		return view.Task{}, schema.Outdated.Errorf("", "%w, or answer this time with %s", err, task.Action(schema.OpAttach))
	}
	if err != nil {
		return view.Task{}, err
	}
	return s.Cards.Task(ctx, task.ID)
}

func howToAnswer(task records.Task) schema.Action {
	action := task.Action(schema.OpAnswer)
	action.Args = []string{"allow|deny"}
	return action
}

// isFromOlderSupervisor goes by the way out, which every refusal of a supervisor that can answer has.
func isFromOlderSupervisor(err error) bool {
	if err == nil {
		return false
	}
	notice := schema.NoticeOf(err)
	isRefusal := notice.Kind == schema.ErrorConflict || notice.Kind == schema.ErrorOutdated
	return isRefusal && len(notice.Next) == 0
}
