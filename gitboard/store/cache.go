package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"iter"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"

	"go.etcd.io/bbolt"

	"kangentic/schema"
)

// bucket is one table of the cache.
type bucket int

const (
	stateBucket    bucket = iota // what the cache was built from
	filesBucket                  // change file -> fileRecord
	unsentBucket                 // the outbox's unsent files
	problemsBucket               // file -> why it cannot be read
	eventsBucket                 // task + origin -> events
	journalBucket                // the keys of eventsBucket that came from the journal
	idsBucket                    // every task, deleted ones too
	cardsBucket                  // task -> card
	outlinesBucket               // column + position -> the card without its description, so that a list reads little
	wordsBucket                  // task -> text to search
	branchesBucket               // branch + task
	pinnedBucket                 // the tasks that have a permission pin
	bucketCount
)

func (b bucket) name() []byte { return []byte{'a' + byte(b)} }

var errCacheUnusable = errors.New("the board's cache is unusable")

// cache is a B-tree on disk, so a command about one task reads a few pages at any board size.
type cache struct {
	db      *bbolt.DB
	tx      *bbolt.Tx
	buckets [bucketCount]*bbolt.Bucket
	pending [bucketCount]map[string][]byte
	// firstBuild lets flush commit in parts. One that is cut short has no state, and is thrown away.
	firstBuild bool
}

// withCache opens the cache for use. bbolt answers a damaged file with a panic
// or a memory fault, and so do the reads here: then the file is removed and
// errCacheUnusable returned.
func withCache(path string, use func(*cache) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if cause := recover(); cause != nil {
			_ = file.Close() // closing the database could wait for ever on a lock that the panic left held
			err = fmt.Errorf("%w: %v", errCacheUnusable, cause)
		}
		if errors.Is(err, errCacheUnusable) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}()
	c := &cache{}
	c.db, err = bbolt.Open(path, 0o600, &bbolt.Options{
		NoStatistics: true, InitialMmapSize: initialMapping(),
		OpenFile: func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	if err != nil {
		return fmt.Errorf("%w: %w", errCacheUnusable, err)
	}
	c.db.AllocSize = 1 << 20
	if err = c.begin(false); err == nil {
		err = use(c)
		_ = c.tx.Rollback() // it may have ended already
	}
	return errors.Join(err, c.db.Close())
}

// initialMapping spares a first build from copying all its values each time that the mapping doubles.
// It takes only address space, but Windows would make the file that large.
func initialMapping() int {
	if runtime.GOOS == "windows" || strconv.IntSize < 64 {
		return 0
	}
	return 1 << 30
}

func (c *cache) begin(writable bool) error {
	if c.tx != nil {
		_ = c.tx.Rollback() // it may have ended already
	}
	tx, err := c.db.Begin(writable)
	if err != nil {
		return err
	}
	c.tx = tx
	for b := range bucketCount {
		c.buckets[b] = tx.Bucket(b.name())
		if writable && c.buckets[b] == nil {
			if c.buckets[b], err = tx.CreateBucket(b.name()); err != nil {
				return fmt.Errorf("%w: %w", errCacheUnusable, err)
			}
		}
	}
	return nil
}

func (c *cache) commit() error {
	if err := c.flush(); err != nil {
		return err
	}
	return c.commitAndBegin(false)
}

func (c *cache) commitAndBegin(writable bool) error {
	if err := c.tx.Commit(); err != nil {
		return fmt.Errorf("write the board's cache: %w", err)
	}
	return c.begin(writable)
}

const sumSize = 4

// Processors compute this polynomial themselves even for a short key.
var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

func checksum(key, value []byte) uint32 {
	table := castagnoli()
	sum := crc32.Checksum(key, table)
	if len(value) == 0 {
		return sum
	}
	return crc32.Update(sum, table, value)
}

func verified(key, stored []byte) []byte {
	value := stored[sumSize:]
	if binary.LittleEndian.Uint32(stored) != checksum(key, value) {
		panic("a value fails its checksum")
	}
	return value
}

// put and remove take effect at the next flush.
func (c *cache) put(b bucket, key string, value []byte) {
	stored := binary.LittleEndian.AppendUint32(make([]byte, 0, sumSize+len(value)), checksum([]byte(key), value))
	c.remove(b, key)
	c.pending[b][key] = append(stored, value...)
}

func (c *cache) remove(b bucket, key string) {
	if c.pending[b] == nil {
		c.pending[b] = map[string][]byte{}
	}
	c.pending[b][key] = nil
}

// flush writes in key order: bbolt splits pages only at commit, so random inserts take quadratic time.
func (c *cache) flush() error {
	const partBytes = 16 << 20 // bbolt holds a copy of everything until it commits
	held := 0
	for b := bucketCount - 1; b >= stateBucket; b-- { // the state goes last
		pending := c.pending[b]
		for _, key := range slices.Sorted(maps.Keys(pending)) {
			if err := c.write(b, key, pending[key]); err != nil {
				return fmt.Errorf("%w: %w", errCacheUnusable, err)
			}
			held += len(pending[key])
			delete(pending, key)
			if c.firstBuild && held > partBytes {
				if err := c.commitAndBegin(true); err != nil {
					return err
				}
				held = 0
			}
		}
	}
	return nil
}

func (c *cache) write(b bucket, key string, stored []byte) error {
	c.buckets[b].FillPercent = 0.9
	if stored == nil {
		return c.buckets[b].Delete([]byte(key))
	}
	return c.buckets[b].Put([]byte(key), stored)
}

func (c *cache) get(b bucket, key string) (value schema.Unpacker, found bool) {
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

// seek finds the first entry at or after key, and outside a refresh the key before it.
// A damaged key misleads the search, so both must be sound, and lie on either side.
func (c *cache) seek(b bucket, key string) (before []byte, cursor *bbolt.Cursor, found, stored []byte) {
	cursor = c.buckets[b].Cursor()
	if c.tx.Writable() { // bbolt cannot step back over the pages that deletes have emptied
		found, stored = cursor.Seek([]byte(key))
		return nil, cursor, found, stored
	}
	var previous []byte
	if next, _ := cursor.Seek([]byte(key)); next == nil {
		before, previous = cursor.Last()
	} else {
		before, previous = cursor.Prev()
	}
	if before != nil {
		verified(before, previous)
		found, stored = cursor.Next()
	} else {
		found, stored = cursor.First()
	}
	if found != nil {
		verified(found, stored)
	}
	if before != nil && string(before) >= key || found != nil && string(found) < key {
		panic("the keys are out of order")
	}
	return before, cursor, found, stored
}

// scan lists the entries whose key has the prefix. They point into the mapped file: copy what must last.
func (c *cache) scan(b bucket, prefix string) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		_, cursor, key, stored := c.seek(b, prefix)
		for start := []byte(prefix); key != nil; key, stored = cursor.Next() {
			if value := verified(key, stored); !bytes.HasPrefix(key, start) || !yield(key, value) {
				return
			}
		}
	}
}

// around returns the keys that sort just before and just after key.
func (c *cache) around(b bucket, key string) (before, after string) {
	previous, _, next, _ := c.seek(b, key)
	if string(next) == key {
		_, _, next, _ = c.seek(b, key+"\x00")
	}
	return string(previous), string(next)
}
