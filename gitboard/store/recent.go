package store

import (
	"context"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard"
	"kangentic/schema"
)

// recentKey sorts as gitboard.ByTime does, but backwards, so that a scan meets the newest first.
func recentKey(task *gitboard.Task) string {
	newest := slices.MaxFunc(task.Events, gitboard.ByTime)
	key := appendSortable(nil, newest.When())
	key = appendSortable(key, newest.At)
	key = append(key, newest.ID...)
	key = append(key, 0) // an id sorts before those that start with it
	for i := range key {
		key[i] = ^key[i]
	}
	return string(key) + string(task.ID)
}

func appendSortable(key []byte, t time.Time) []byte {
	const signBit = 1 << 63
	return binary.BigEndian.AppendUint64(key, uint64(t.UnixMilli())^signBit)
}

// putID lists a task, deleted or not.
func (c *cache) putID(task *gitboard.Task) {
	key := recentKey(task)
	c.put(idsBucket, string(task.ID), []byte(key))
	c.put(recentBucket, key, nil)
}

func (c *cache) removeID(id schema.TaskID) {
	if key, found := c.get(idsBucket, string(id)); found {
		c.remove(idsBucket, string(id))
		c.remove(recentBucket, string(key))
	}
}

func (x *index) Recent() iter.Seq[schema.TaskID] {
	return func(yield func(schema.TaskID) bool) {
		for key := range x.cache.scan(recentBucket, "") {
			if !yield(schema.TaskID(key[len(key)-schema.TaskIDLength:])) {
				return
			}
		}
	}
}

// Postdated returns a warning for each file on the board that has an event dated in the future.
func (s *Store) Postdated(ctx context.Context, now time.Time) ([]schema.Finding, error) {
	var dates map[schema.ChangePath]time.Time
	err := s.locked(ctx, func(v *view) error {
		dates = map[schema.ChangePath]time.Time{}
		tasks := index{cache: v.cache}
		for id := range tasks.Recent() {
			found := v.cache.postdated(id, now)
			if len(found) == 0 {
				break // the other tasks' events are older still
			}
			maps.Copy(dates, found)
		}
		return nil
	})
	var findings []schema.Finding
	for _, path := range slices.Sorted(maps.Keys(dates)) {
		when := dates[path]
		if path == journalName {
			path = schema.ChangePath(s.home.Journal())
		}
		findings = append(findings, schema.PostdatedFinding(path, when))
	}
	return findings, err
}

// postdated returns the files that have an event of a task that is dated in the future, each with such a date.
func (c *cache) postdated(id schema.TaskID, now time.Time) map[schema.ChangePath]time.Time {
	defer c.guard()
	dates := map[schema.ChangePath]time.Time{}
	for key, value := range c.scan(eventsBucket, string(id)) {
		origin := string(key[len(id):])
		if strings.HasPrefix(origin, journalName) {
			origin = journalName
		}
		for u := schema.Unpacker(value); u != ""; {
			if e := u.Event(); e.IsPostdated(now) {
				dates[schema.ChangePath(origin)] = e.When()
			}
		}
	}
	return dates
}
