package edit

import (
	"context"
	"fmt"

	"kangentic/gitboard"
)

// Reorder puts cards at the top of their column, in the order given.
func (s *Service) Reorder(ctx context.Context, columnName string, names []string) error {
	_, err := s.Board.Update(ctx, func(d *gitboard.Draft) error {
		column, err := d.Columns.FindOrBacklog(columnName)
		if err != nil {
			return err
		}
		ids, err := FindAll(d.Find, names)
		if err != nil {
			return err
		}
		for _, id := range ids {
			card := d.Current(id).Card
			current := d.Columns.Of(card.Column)
			if !current.Is(column) {
				return fmt.Errorf("%s is in %s, not in %s; move it there first",
					d.Describe(card), current.Name, column.Name)
			}
		}
		return d.Raise(column, ids)
	})
	return err
}
