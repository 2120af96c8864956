package turnend

import (
	"context"
	"fmt"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// stepWorkflow follows a turn in an ordinary column whose rows have neither moved the card nor told its agent anything.
// If the agent has finished there, the card goes on along its workflow's route.
func (s *Service) stepWorkflow(
	ctx context.Context, task *tasklock.Held, event session.Happening, column schema.Column,
) error {
	if task.Card.Workflow == "" || task.Scene.ToldAgent || task.Card.IsHeading() {
		return nil
	}
	running, err := s.workflowIsRunning(ctx, task.Card)
	if err != nil || !running {
		return err
	}
	reason, err := s.whyUnfinished(ctx, task, column)
	if err != nil {
		return err
	}
	if reason != "" {
		return s.Inbox.Post(ctx, automation.Notification{
			Task:   task.ID,
			Cause:  automation.CauseWaiting,
			Title:  task.Card.Title,
			Body:   fmt.Sprintf("stays in %s until you move it: %s", column.Name, reason),
			Since:  event.Record.Since,
			Column: column.Name,
		})
	}
	if err := s.Advance.HeadOn(ctx, task, task.Card.Column); err != nil {
		return err
	}
	return s.Advance.Proceed(ctx, task)
}

func (s *Service) workflowIsRunning(ctx context.Context, card gitboard.Card) (bool, error) {
	var running bool
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		workflow, enrolled := b.WorkflowOf(card)
		running = enrolled && view.WorkflowStateOf(workflow, b.Members(workflow.ID)) == view.WorkflowRunning
		return nil
	})
	return running, err
}

// whyUnfinished is empty if the agent has finished its work in the column.
func (s *Service) whyUnfinished(ctx context.Context, task *tasklock.Held, column schema.Column) (string, error) {
	if question, asks := questionForOwner(task.Scene.Reply); asks {
		return question, nil
	}
	verdict, _ := schema.ReadVerdict(task.Scene.Reply)
	switch {
	case verdict == schema.Success:
		return "", nil
	case verdict == schema.Failure:
		return "its agent's verdict is failure", nil
	case s.Config.Judge.Agent == "":
		return "its agent gave no verdict, and no automation.agent is set to judge the reply", nil
	}
	condition := fmt.Sprintf("The agent has finished its work for the column %q, and asks nothing of anyone.",
		column.Name)
	judgement, err := s.Rows.JudgeTurn(ctx, task, column, condition)
	switch {
	case err != nil:
		return "", err
	case judgement.Failure != nil:
		reason := "its reply could not be judged: " + judgement.Failure.Error()
		return reason, nil //nolint:nilerr // a person decides
	case !judgement.Holds:
		return "its agent's reply was judged unfinished", nil
	}
	return "", nil
}

// questionForOwner finds the last line with which an agent is told to ask for a person, in bold or not.
func questionForOwner(reply string) (line string, asks bool) {
	lines := strings.Split(strings.TrimSpace(reply), "\n")
	line = lines[len(lines)-1]
	plain := strings.ToLower(strings.TrimLeft(line, "*_ "))
	return line, strings.HasPrefix(plain, "needs owner:")
}
