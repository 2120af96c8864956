package survey

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// clashVersion must change with the file's layout, and with the rules by which a pair conflicts.
const clashVersion = "1"

// clashTable is some work for one base, of which every pair has been judged. It depends only on commits, and not on
// where the base stands. Like the cache of findings, it takes no lock, and whatever goes wrong with it only costs time.
type clashTable struct {
	entrants []entrant
	index    map[entrantKey]int
	// pairs are those that conflict.
	pairs []clashPair
	// fileLists are joined paths. Many pairs conflict in the same files.
	fileLists []string
}

type entrantKey struct {
	span
	finished bool
}

type entrant struct {
	entrantKey
	// paths are those that the span changes, joined.
	paths string
}

// clashPair holds indexes: of two entrants, and of a list of files.
type clashPair struct{ first, second, files int }

func (t *clashTable) add(e entrant) {
	t.index[e.entrantKey] = len(t.entrants)
	t.entrants = append(t.entrants, e)
}

func (t *clashTable) addPair(pair clashPair, files string) {
	pair.files = slices.Index(t.fileLists, files)
	if pair.files < 0 {
		pair.files = len(t.fileLists)
		t.fileLists = append(t.fileLists, files)
	}
	t.pairs = append(t.pairs, pair)
}

func (t *clashTable) hasAll(keys []entrantKey) bool {
	return !slices.ContainsFunc(keys, func(key entrantKey) bool {
		_, has := t.index[key]
		return !has
	})
}

// keepOnly drops the work that is no longer asked about.
func (t *clashTable) keepOnly(keys []entrantKey) {
	kept := clashTable{index: map[entrantKey]int{}}
	for _, e := range t.entrants {
		if slices.Contains(keys, e.entrantKey) {
			kept.add(e)
		}
	}
	for _, pair := range t.pairs {
		first, hasFirst := kept.index[t.entrants[pair.first].entrantKey]
		second, hasSecond := kept.index[t.entrants[pair.second].entrantKey]
		if hasFirst && hasSecond {
			kept.addPair(clashPair{first: first, second: second}, t.fileLists[pair.files])
		}
	}
	*t = kept
}

func readClashTable(file string) *clashTable {
	t := &clashTable{index: map[entrantKey]int{}}
	data, _ := os.ReadFile(file)
	if len(data) <= sumBytes || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[sumBytes:]) {
		return t
	}
	u := schema.Unpacker(data[sumBytes:])
	if u.Text() != clashVersion {
		return t
	}
	for range u.Int() {
		var e entrant
		e.from = repo.Hash(u.Text())
		e.to = repo.Hash(u.Text())
		e.finished = u.Int() == 1
		e.paths = u.Text()
		t.add(e)
	}
	for range u.Int() {
		t.fileLists = append(t.fileLists, u.Text())
	}
	t.pairs = make([]clashPair, u.Int())
	for i := range t.pairs {
		t.pairs[i] = clashPair{first: int(u.Int()), second: int(u.Int()), files: int(u.Int())}
	}
	return t
}

func (t *clashTable) save(file string) {
	p := make(schema.Packer, sumBytes)
	p.Text(clashVersion)
	p.Int(int64(len(t.entrants)))
	for _, e := range t.entrants {
		var finished int64
		if e.finished {
			finished = 1
		}
		p.Text(string(e.from))
		p.Text(string(e.to))
		p.Int(finished)
		p.Text(e.paths)
	}
	p.Int(int64(len(t.fileLists)))
	for _, files := range t.fileLists {
		p.Text(files)
	}
	p.Int(int64(len(t.pairs)))
	for _, pair := range t.pairs {
		p.Int(int64(pair.first))
		p.Int(int64(pair.second))
		p.Int(int64(pair.files))
	}
	binary.BigEndian.PutUint32(p, crc32.ChecksumIEEE(p[sumBytes:]))
	_ = private.Write(file, p) // a clone that cannot be written to is only slower
}
