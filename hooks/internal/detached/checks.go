package detached

import (
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/home"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
)

// Arrive is the life of the process that checks or lands a card which has arrived in a column that does so.
func Arrive(ctx context.Context, board home.Board, task schema.TaskID) error {
	if !task.Valid() {
		return fmt.Errorf("%q is not a task id", task)
	}
	unlock, err := local.Locks{Home: board}.Arrival(task)
	if err != nil {
		return err
	}
	defer unlock()
	rooms, err := openPatiently(ctx, board)
	if err != nil {
		return err
	}
	defer rooms.Close()
	// An open project serves one goroutine, and another must watch for the card's leaving.
	lookout, err := openPatiently(ctx, board)
	if err != nil {
		return err
	}
	defer lookout.Close()
	return rooms.Arrivals.Finish(ctx, task, lookout.Store)
}

// Verify is the life of the process that runs a task's checks for a caller who does not wait, and who was allowed to.
func Verify(ctx context.Context, board home.Board, task schema.TaskID) error {
	unattended, err := openPatiently(ctx, board)
	if err != nil {
		return err
	}
	defer unattended.Close()
	rooms := open.Assemble(unattended.Parts, policy.Person())
	_, err = rooms.Checks.Verify(ctx, string(task), nil)
	if err == nil {
		return nil
	}
	card, _ := rooms.Cards.Task(ctx, task) // the notification can do without a title
	body := "its checks could not run: " + err.Error()
	return errors.Join(err, rooms.Inbox.Raise(ctx, task, automation.CauseFailure, card.Title, body))
}
