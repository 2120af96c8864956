package jobs

import (
	"context"
	"fmt"
	"os"
	"time"

	"kangentic/cmd/internal/launch"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
	"kangentic/schema"
)

// devWait is long enough to tell of a dev server that dies at once. A slower one shows on its card when it listens.
const devWait = 3 * time.Second

func ownTerminal() launch.Terminal {
	return launch.Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
}

// OpenInEditor opens a card's worktree in the person's editor.
func OpenInEditor(card *hooks.Card) Job {
	editor := launch.ChosenEditor()
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		place, err := p.Workplaces().Enter(ctx, string(card.ID))
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("Opened %s in %s.", card.ShortID, editor.Name), editor.Open(place, ownTerminal())
	}
	return Job{Key: handKey(card), OnTerminal: !editor.Windowed, Do: do}
}

// Shell gives the terminal to the person's shell, in a card's worktree.
func Shell(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		place, err := p.Workplaces().Enter(ctx, string(card.ID))
		if err != nil {
			return "", err
		}
		fmt.Printf("A shell for %s, in %s. Type exit to return to the board.\n", card.ShortID, schema.OneLine(place.Path))
		return "Back from the shell of " + card.ShortID + ".", launch.RunShell(place, ownTerminal())
	}
	return Job{Key: handKey(card), OnTerminal: true, Do: do}
}

// ToggleDev starts a card's dev server, or stops it.
func ToggleDev(card *hooks.Card) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		start := hooks.DevStart{Task: string(card.ID), Timeout: devWait, KeepStarting: true}
		server, err := p.Workplaces().ToggleDev(ctx, start)
		return outcome.OfDev(server), err
	}
	return Job{Key: handKey(card), Do: do}
}

// handKey makes a job wait for a move that may be making the card's worktree, but not for checks that run in one.
func handKey(card *hooks.Card) string {
	if card.Worktree == "" {
		return string(card.ID)
	}
	return "hand " + string(card.ID)
}
