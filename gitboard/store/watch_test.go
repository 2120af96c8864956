package store

import (
	"context"
	"testing"
	"time"

	"kangentic/gitboard"
	"kangentic/schema"
)

func TestAwaitSeesACommandAndAMovedBranch(t *testing.T) {
	t.Parallel()
	waiter := newClone(t, "one")
	writer := cloneIn(t, waiter.dir, "one")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	counts := make(chan int, 1000)
	ended := make(chan error, 1)
	go func() {
		ended <- waiter.Await(ctx, func(b *gitboard.Board) (bool, error) {
			count := b.CountIn(b.Columns...)
			counts <- count
			return count == 2, nil
		})
	}()
	seen := func(want int) {
		t.Helper()
		for {
			select {
			case count := <-counts:
				if count == want {
					return
				}
			case <-ctx.Done():
				t.Fatalf("Await never saw %d cards", want)
			}
		}
	}

	seen(0)
	writer.addTasks(1)
	seen(1)
	event := schema.Event{
		Kind: schema.Created, Task: "00000001", Title: "From git", To: "To Do", Order: "i",
		At: time.UnixMilli(1).UTC(), ID: "1",
	}
	content := schema.ChangeFiles(schema.AppendEvents(nil, []schema.Event{event}))[0]
	writer.hold(map[string][]byte{schema.ChangesDir + "/a.yaml": content})
	seen(2)
	waiter.check(<-ended)
}
