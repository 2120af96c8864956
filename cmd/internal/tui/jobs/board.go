package jobs

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// Undo takes back the person's last change.
func Undo() Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		undone, err := p.Undo(ctx)
		if len(undone) == 0 {
			return "", err
		}
		return fmt.Sprintf("Undid: %s %s.", undone[0].ShortID, undone[0].Summary), err
	}
	return Job{Do: do}
}

// ClearInbox removes every notification.
func ClearInbox() Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		cleared, err := p.Notifications(ctx, true)
		return "Cleared " + gitboard.Count(len(cleared), "notification") + ".", err
	}
	return Job{Key: "inbox", Do: do}
}

var errOnlyLooking = errors.New("only looking")

// ReviewLayout finds what `apply` would ask about, and then calls ask with that, if there is anything.
func ReviewLayout(ask func(hooks.Proposal)) Job {
	var pending *hooks.Proposal
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		proposal, err := p.Apply(ctx, func(hooks.Proposal) error { return errOnlyLooking })
		if errors.Is(err, errOnlyLooking) {
			pending = &proposal
			return "", nil
		}
		return "The layout is up to date.", err
	}
	then := func(error) {
		if pending != nil {
			ask(*pending)
		}
	}
	return Job{Key: "layout", Do: do, Then: then}
}

// ApplyLayout applies the layout only if it is still the one that was shown.
func ApplyLayout(shown hooks.Proposal) Job {
	confirm := func(now hooks.Proposal) error {
		if !reflect.DeepEqual(now, shown) {
			return errors.New("the layout changed while you were reading, so nothing was applied; R shows it again")
		}
		return nil
	}
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Apply(ctx, confirm)
		return "Applied " + schema.LayoutFile + ".", err
	}
	return Job{Key: "layout", Do: do}
}
