package query_test

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"testing"

	"kangentic/gitboard"
	"kangentic/hooks/internal/query"
	"kangentic/hooks/internal/roomtest"
	"kangentic/schema"
)

// countingBoard counts the tasks whose history is read.
type countingBoard struct {
	query.Board
	histories int
}

type storesIndex interface {
	gitboard.Index
	Recent() iter.Seq[schema.TaskID]
}

type countingIndex struct {
	storesIndex
	histories *int
}

func (x countingIndex) Task(id schema.TaskID) *gitboard.Task {
	*x.histories++
	return x.storesIndex.Task(id)
}

func (c *countingBoard) View(ctx context.Context, read func(*gitboard.Board) error) error {
	return c.Board.View(ctx, func(b *gitboard.Board) error {
		b.Index = countingIndex{storesIndex: b.Index.(storesIndex), histories: &c.histories}
		return read(b)
	})
}

func TestAShortLogReadsOnlyTheTasksThatChangedLast(t *testing.T) {
	const limit = 20
	p := roomtest.New(t).Person
	update := func(decide func(*gitboard.Draft) error) {
		_, err := p.Board.Update(t.Context(), decide)
		roomtest.Must(t, err)
	}
	// As in an import, all of these have the same time.
	var ids []schema.TaskID
	update(func(d *gitboard.Draft) error {
		for number := range 300 {
			id, err := d.Add(gitboard.NewTask{Title: fmt.Sprint("Task ", number)})
			if err != nil {
				return err
			}
			ids = append(ids, id)
		}
		return nil
	})
	for _, id := range []schema.TaskID{ids[7], ids[200], ids[7], ids[7], ids[31]} {
		update(func(d *gitboard.Draft) error { return d.Comment(id, "A remark.") })
	}
	update(func(d *gitboard.Draft) error { return d.Delete(ids[100]) })

	whole, err := p.Query.Log(t.Context(), "", 0)
	roomtest.Must(t, err)
	board := &countingBoard{Board: p.Query.Board}
	p.Query.Board = board
	short, err := p.Query.Log(t.Context(), "", limit)
	roomtest.Must(t, err)

	if want := whole[len(whole)-limit:]; !reflect.DeepEqual(short, want) {
		t.Errorf("the short log is\n%v\nand the whole one ends with\n%v", short, want)
	}
	if board.histories > limit {
		t.Errorf("it read %d tasks for %d events", board.histories, limit)
	}
}
