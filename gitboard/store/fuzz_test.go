package store

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"kangentic/gitboard/repo/gittest"
)

// FuzzJournal checks that damage accounts for every byte, and does not hide the command after it.
func FuzzJournal(f *testing.F) {
	const documents = "---\nevent: commented\n"
	intact := fmt.Sprintf(recordHeader, len(documents), crc32.ChecksumIEEE([]byte(documents))) + documents
	f.Add([]byte(intact + intact[:20]))
	f.Add([]byte("# record 99999999999999999999 0\n# record -1 0\n\x00\x00"))
	f.Fuzz(func(t *testing.T, damage []byte) {
		data := slices.Concat(damage, []byte("\n"+intact))
		records := splitRecords(data, 0)
		for i, r := range records {
			end := int64(len(data))
			if i+1 < len(records) {
				end = records[i+1].offset
			}
			if !bytes.HasSuffix(data[r.offset:end], r.documents) {
				t.Fatalf("record %+v does not end at %d", r, end)
			}
			_, err := r.events()
			if !r.damaged {
				continue
			}
			if err == nil || len(r.documents) != int(end-r.offset) {
				t.Fatalf("damaged record %+v reads well, or does not fill its place, which ends at %d", r, end)
			}
		}
		if last := records[len(records)-1]; last.damaged || string(last.documents) != documents {
			t.Fatalf("the last record is %+v", last)
		}
	})
}

// soundEntries lists a cache's entries, or nothing if one of them, or the way to it, is damaged.
func soundEntries(t *testing.T, content []byte) (entries []string) {
	path := filepath.Join(t.TempDir(), "cache.db")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := withCache(path, func(c *cache) error {
		for b := range bucketCount {
			for key, value := range c.scan(b, "") {
				entries = append(entries, fmt.Sprint(b, string(key), string(value)))
			}
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return entries
}

// FuzzCache writes bytes over a cache. The board must come back the same, unless the
// damage drops entries whole: only a sum over the whole file could tell.
func FuzzCache(f *testing.F) {
	f.Add(uint32(3*4096+100), []byte("over a value"))
	f.Add(uint32(20), []byte{0xff})
	for entry := range uint32(8) {
		f.Add(2*4096+20+16*entry, []byte{0}) // where its key starts
	}
	var c *clone
	var want snapshot
	var intact []byte
	var entries []string
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, offset uint32, damage []byte) {
		if c == nil {
			gittest.At(t, dir).Git("init", "--quiet")
			c = cloneIn(t, gittest.At(t, dir), "one")
			want = replay(c.randomUpdates(rand.New(rand.NewPCG(7, 0)), 20))
			c.snapshot()
			intact, _ = os.ReadFile(c.home.Cache())
			intact = intact[:(len(bytes.TrimRight(intact, "\x00"))/4096+1)*4096]
			entries = soundEntries(t, intact)
		}
		c.t = t
		damaged := slices.Clone(intact)
		copy(damaged[int(offset)%len(damaged):], damage)
		if left := soundEntries(t, damaged); left != nil && !slices.Equal(left, entries) {
			t.Skip("whole entries are gone")
		}
		c.check(os.WriteFile(c.home.Cache(), damaged, 0o600))
		if got, _ := c.snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatal("the board differs")
		}
	})
}
