package landings

import (
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/schema"
)

// RecordLanding records a landing that the caller has made itself, and gives the tasks that were stacked on this one
// their new base.
func (s *Service) RecordLanding(ctx context.Context, id schema.TaskID, landing gitboard.Landing) error {
	var card gitboard.Card
	_, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		card = d.Current(id).Card
		return d.SetLanding(id, landing)
	})
	if err != nil {
		return err
	}
	stacked, err := s.ask(ctx, func(b *gitboard.Board) []gitboard.Card { return gitboard.StackedOn(b, &card) })
	if err != nil {
		return err
	}
	_, err = s.record(ctx, stacked)
	return err
}

// RecordRevert takes a landing back, and gives the task the branch on which its work goes on.
// Its pull request is unlinked, since that is merged and the task will need another.
func (s *Service) RecordRevert(ctx context.Context, id schema.TaskID, revert schema.CommitID, branch, base schema.Branch) error {
	_, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		text := fmt.Sprintf("Reverted on %s by commit %s. Branch %s holds the work again, to be mended and landed.",
			base, revert.Short(), branch)
		if link := d.Current(id).PullRequest; link != "" {
			text += " Its pull request was " + string(link)
			if err := d.Edit(id, gitboard.Edit{PullRequest: new(schema.PullRequest)}); err != nil {
				return err
			}
		}
		if err := d.Bind(id, branch, base); err != nil {
			return err
		}
		return d.Comment(id, text)
	})
	return err
}

// RecordStop says on a card why its work did not land, unless its last comment says just that.
func (s *Service) RecordStop(ctx context.Context, id schema.TaskID, text string) error {
	_, err := s.Board.UpdateUnchecked(ctx, func(d *gitboard.Draft) error {
		comments := d.Current(id).Comments
		if len(comments) > 0 && comments[len(comments)-1].Text == text {
			return nil
		}
		return d.Comment(id, text)
	})
	return err
}
