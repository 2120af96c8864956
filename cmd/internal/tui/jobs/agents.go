package jobs

import (
	"context"
	"fmt"
	"os"

	"kangentic/hooks"
	"kangentic/schema"
)

// Attach gives the terminal to a task's agent. Dir is empty for a task of this project.
func Attach(task schema.TaskID, dir string) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		detached, err := p.Attach(ctx, string(task), os.Stdin, os.Stdout)
		if err != nil {
			return "", err
		}
		if detached {
			return "Detached. The agent keeps running.", nil
		}
		awaitEnter("The session has ended. ") // or what was being typed to the agent would be keys of the board
		return "The session has ended.", nil
	}
	return Job{Key: string(task), Dir: dir, OnTerminal: true, Do: do}
}

// Pause pauses a task's agent. Dir is empty for a task of this project.
func Pause(task schema.TaskID, dir string) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		paused, err := p.Pause(ctx, string(task))
		return "Paused " + paused.ShortID + ".", err
	}
	return Job{Key: string(task), Dir: dir, Do: do}
}

// Spawn starts a card's first session.
func Spawn(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		moved, err := p.Spawn(ctx, hooks.Spawn{Task: string(card.ID)})
		return describeMove(moved), err
	}
	return Job{Key: string(card.ID), Do: do}
}

// Resume resumes a card's session.
func Resume(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		moved, err := p.Resume(ctx, string(card.ID))
		return describeMove(moved), err
	}
	return Job{Key: string(card.ID), Do: do}
}

// Retry runs a blocked card again.
func Retry(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		moved, err := p.Retry(ctx, hooks.Retry{Task: string(card.ID)})
		return describeMove(moved), err
	}
	return Job{Key: string(card.ID), Do: do}
}

// Approve says yes to what a card asks.
func Approve(card *hooks.Card) Job {
	return answering(card, "Approved", hooks.Answer{Task: string(card.ID), Approve: true})
}

// Reject says no to what a card asks. The reason may be empty.
func Reject(card *hooks.Card, reason string) Job {
	return answering(card, "Rejected", hooks.Answer{Task: string(card.ID), Reason: reason})
}

// answering answers what the card shows, so that a request to delete that has come since is not taken for the gate.
func answering(card *hooks.Card, verb string, answer hooks.Answer) Job {
	subject := hooks.GateSubject
	if card.DeleteAsked {
		subject = hooks.DeleteSubject
	}
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		answered, err := p.Answer(ctx, answer, subject)
		if answered.Request != nil {
			return fmt.Sprintf("%s the request to delete %s.", verb, card.ShortID), err
		}
		return verb + ". " + describeMove(answered.Moved), err
	}
	return Job{Key: string(card.ID), Do: do}
}
