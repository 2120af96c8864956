package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"kangentic/schema"
)

// Mark is the board as a watcher last saw it. The zero Mark has seen nothing.
type Mark struct {
	state state
	sums  map[schema.TaskID]uint64
}

// Changed lists the tasks that have come, gone or changed since a Mark, and none for the zero Mark.
// It compares the checksums that the cache keeps anyway, and so decodes no task.
func (s *Store) Changed(ctx context.Context, since Mark) (ids []schema.TaskID, now Mark, err error) {
	err = s.locked(ctx, func(v *view) error {
		now = Mark{state: v.cache.state(), sums: since.sums}
		if now.state != since.state || now.sums == nil {
			now.sums = v.cache.taskSums(len(since.sums))
		}
		return nil
	})
	if err != nil {
		return nil, now, err
	}
	if since.sums == nil || now.state == since.state {
		return nil, now, nil
	}
	for id, sum := range now.sums {
		if since.sums[id] != sum {
			ids = append(ids, id)
		}
	}
	for id := range since.sums {
		if _, stays := now.sums[id]; !stays {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, now, nil
}

// Version returns a text that is the same only for the same events, and costs the same at any board size.
func (s *Store) Version(ctx context.Context) (version string, err error) {
	err = s.locked(ctx, func(v *view) error {
		version = fmt.Sprint(cacheVersion, v.cache.state())
		return nil
	})
	return version, err
}

// taskSums joins two checksums for each task: its card's and its search text's.
// A teammate's older comment changes only the text.
func (c *cache) taskSums(expected int) map[schema.TaskID]uint64 {
	defer c.guard()
	sums := make(map[schema.TaskID]uint64, expected)
	for _, b := range []bucket{cardsBucket, wordsBucket} {
		cursor := c.buckets[b].Cursor()
		for key, stored := cursor.First(); key != nil; key, stored = cursor.Next() {
			id := schema.TaskID(key[len(key)-schema.TaskIDLength:])
			sums[id] = sums[id]<<32 | uint64(binary.LittleEndian.Uint32(stored))
		}
	}
	return sums
}
