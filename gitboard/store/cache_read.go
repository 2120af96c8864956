package store

import (
	"bytes"
	"iter"
	"strings"

	"go.etcd.io/bbolt"

	"kangentic/schema"
)

// get returns a copy of a value.
func (c *cache) get(b bucket, key string) (value schema.Unpacker, found bool) {
	defer c.guard()
	if c.buckets[b] == nil {
		return "", false
	}
	stored := c.buckets[b].Get([]byte(key))
	if stored == nil {
		c.seek(b, key) // a damaged key must not pass for an absent one
		return "", false
	}
	return schema.Unpacker(verified([]byte(key), stored)), true
}

// place is where a seek has led. Its slices point into the mapped file, and are nil where there is no entry.
type place struct {
	cursor *bbolt.Cursor
	// key and value are the entry at the cursor.
	key, value []byte
	// before is the key of the entry before. It is not looked up during a refresh.
	before []byte
}

// seek finds the first entry at or after key.
// A damaged key misleads the search, so the entries on both sides must be sound, and must lie on either side.
func (c *cache) seek(b bucket, key string) place {
	defer c.guard()
	at := place{cursor: c.buckets[b].Cursor()}
	found, stored := at.cursor.Seek([]byte(key))
	if !c.tx.Writable() { // bbolt cannot step back over the pages that deletes have emptied
		at.before = stepBack(at.cursor, found == nil)
		if at.before == nil {
			found, stored = at.cursor.First()
		} else {
			found, stored = at.cursor.Next()
		}
	}
	if at.before != nil && string(at.before) >= key {
		panic("the keys are out of order")
	}
	if found == nil {
		return at
	}
	at.key = found
	at.value = verified(found, stored)
	if string(found) < key {
		panic("the keys are out of order")
	}
	return at
}

// stepBack moves a cursor to the entry before, and returns its key.
func stepBack(cursor *bbolt.Cursor, pastEnd bool) []byte {
	var key, stored []byte
	if pastEnd {
		key, stored = cursor.Last()
	} else {
		key, stored = cursor.Prev()
	}
	if key != nil {
		verified(key, stored)
	}
	return key
}

// next returns the entry after the cursor's, or nil.
func (c *cache) next(cursor *bbolt.Cursor) (key, value []byte) {
	defer c.guard()
	key, stored := cursor.Next()
	if key == nil {
		return nil, nil
	}
	return key, verified(key, stored)
}

// scan lists the entries whose key has the prefix. They point into the mapped file: copy whatever leaves the store.
func (c *cache) scan(b bucket, prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		start := []byte(prefix)
		first := c.seek(b, prefix)
		key := first.key
		value := first.value
		for key != nil && bytes.HasPrefix(key, start) {
			if !yield(key, value) {
				return
			}
			key, value = c.next(first.cursor)
		}
	}
}

func (c *cache) isEmpty(b bucket) bool { return c.seek(b, "").key == nil }

// count is the length of scan. It reads no value.
func (c *cache) count(b bucket, prefix string) int {
	defer c.guard()
	start := []byte(prefix)
	first := c.seek(b, prefix)
	if !bytes.HasPrefix(first.key, start) {
		return 0
	}
	for count := 1; ; count++ {
		key, stored := first.cursor.Next()
		if key == nil {
			return count
		}
		if !bytes.HasPrefix(key, start) {
			verified(key, stored) // a damaged key would end the count early
			return count
		}
	}
}

// around returns the keys that sort just before and just after key.
func (c *cache) around(b bucket, key string) (before, after string) {
	at := c.seek(b, key)
	if string(at.key) == key {
		return string(at.before), string(c.seek(b, key+"\x00").key)
	}
	return string(at.before), string(at.key)
}

// copier copies values out of the mapped file. Many values share one allocation, so a long list makes few.
type copier struct{ chunk strings.Builder }

func (c *copier) copy(value []byte) schema.Unpacker {
	const (
		smallestChunk = 1 << 10
		largestChunk  = 32 << 10
	)
	if c.chunk.Cap()-c.chunk.Len() < len(value) {
		size := min(max(2*c.chunk.Cap(), smallestChunk), largestChunk)
		c.chunk.Reset() // the strings that were handed out keep the old chunk
		c.chunk.Grow(max(size, len(value)))
	}
	start := c.chunk.Len()
	c.chunk.Write(value)
	return schema.Unpacker(c.chunk.String()[start:])
}
