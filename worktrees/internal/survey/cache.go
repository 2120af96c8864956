package survey

import (
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
)

// cacheVersion must change with the file's layout, and with any rule by which a finding is made.
const cacheVersion = "6"

// cache holds the last finding for each task, about one base. Whatever goes wrong with it only costs time.
// It takes no lock: the file is replaced whole, and each entry says what it depends on.
type cache struct {
	file string
	// depth changes when a shallow clone gains history.
	depth   schema.Digest
	baseTip repo.Hash
	entries map[schema.TaskID]*entry
	// moved is true if the file is about an earlier tip of the base.
	moved bool
}

// entry is a finding, with a digest of all that it depends on but the base's tip.
type entry struct {
	Finding
	asked  schema.Branch
	inputs int64
}

// nameOf returns the name under which a branch was last found. The entry may be nil.
func (e *entry) nameOf(asked schema.Branch) schema.Branch {
	if e == nil || e.asked != asked {
		return asked
	}
	return e.Branch
}

func (e *entry) answers(sub *subject) bool {
	return e != nil && e.asked == sub.asked && e.inputs == inputsOf(sub)
}

func inputsOf(sub *subject) int64 {
	commits := commitsIn(sub.record)
	p := make(schema.Packer, 0, 512)
	schema.PackList(&p, []repo.Hash{sub.local, sub.fetched})
	schema.PackList(&p, commits[:])
	p.Text(string(sub.Branch))
	p.Text(string(sub.clone))
	p.Time(sub.record.Seen.At)
	p.Time(sub.record.Landing.At)
	digest := fnv.New64a()
	_, _ = digest.Write(p) // a hash takes every write
	return int64(digest.Sum64() >> 1)
}

// loadCache returns the entries that hold for the base as it stands.
func loadCache(git *repo.Repo, base schema.Branch, baseTip repo.Hash) *cache {
	shallow, _ := os.ReadFile(filepath.Join(git.CommonDir, "shallow")) // only a shallow clone has one
	c := &cache{file: git.Home().WorkCache(base), depth: schema.DigestOf(string(shallow))}
	c.read()
	if c.baseTip != baseTip {
		c.follow(git, baseTip)
	}
	return c
}

// follow keeps what stays true when the base moves. What has landed stays so while the base only gains commits,
// and board changes, which every sync makes, alter nothing.
func (c *cache) follow(git *repo.Repo, to repo.Hash) {
	from := c.baseTip
	c.baseTip = to
	c.moved = len(c.entries) > 0
	if from == "" || to == "" {
		clear(c.entries)
		return
	}
	d, err := git.Compare(from, to)
	if err != nil || d.Ahead > 0 {
		clear(c.entries)
		return
	}
	sameCode := differOnlyInEvents(git, from, to)
	for task, e := range c.entries {
		switch {
		case e.State == schema.WorkLanded:
		case !sameCode || e.Awaited:
			delete(c.entries, task)
		case e.Behind > 0:
			e.Behind += d.Behind
		}
	}
}

func differOnlyInEvents(git *repo.Repo, from, to repo.Hash) bool {
	onlyBoard, err := branches.OnlyBoardDiffers(git, from, to)
	if err != nil || !onlyBoard {
		return false
	}
	// The board's folder also holds the agents' definitions, which a task may change.
	before, beforeErr := git.Lookup(from, schema.DefinitionsDir)
	after, afterErr := git.Lookup(to, schema.DefinitionsDir)
	return beforeErr == nil && afterErr == nil && before == after
}

const sumBytes = 4

func (c *cache) read() {
	c.entries = map[schema.TaskID]*entry{}
	data, _ := os.ReadFile(c.file)
	if len(data) <= sumBytes || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[sumBytes:]) {
		return
	}
	u := schema.Unpacker(data[sumBytes:])
	if u.Text() != cacheVersion || u.Text() != string(c.depth) {
		return
	}
	c.baseTip = repo.Hash(u.Text())
	entries := make([]entry, u.Int())
	c.entries = make(map[schema.TaskID]*entry, len(entries))
	for i := range entries {
		c.entries[schema.TaskID(u.Text())] = &entries[i]
		entries[i].unpack(&u)
	}
}

// save adds new findings, and writes the file if anything is new.
func (c *cache) save(answered []*subject) {
	if len(answered) == 0 && !c.moved {
		return
	}
	for _, sub := range answered {
		c.entries[sub.task] = &entry{Finding: *sub.Finding, asked: sub.asked, inputs: inputsOf(sub)}
	}
	p := make(schema.Packer, sumBytes)
	p.Text(cacheVersion)
	p.Text(string(c.depth))
	p.Text(string(c.baseTip))
	p.Int(int64(len(c.entries)))
	for task, e := range c.entries {
		p.Text(string(task))
		e.pack(&p)
	}
	binary.BigEndian.PutUint32(p, crc32.ChecksumIEEE(p[sumBytes:]))
	_ = private.Write(c.file, p) // a clone that cannot be written to is only slower
}

func (e *entry) pack(p *schema.Packer) {
	p.Int(e.inputs)
	for _, text := range e.texts() {
		p.Text(*text)
	}
	for _, number := range e.numbers() {
		p.Int(int64(*number))
	}
	for _, flag := range e.flags() {
		p.Text(strconv.FormatBool(*flag))
	}
}

func (e *entry) unpack(u *schema.Unpacker) {
	e.inputs = u.Int()
	for _, text := range e.texts() {
		*text = u.Text()
	}
	for _, number := range e.numbers() {
		*number = int(u.Int())
	}
	for _, flag := range e.flags() {
		*flag = u.Text() == "true"
	}
}

func (e *entry) texts() [10]*string {
	return [...]*string{
		(*string)(&e.asked), (*string)(&e.State), (*string)(&e.Branch), (*string)(&e.Tip), (*string)(&e.Fork),
		(*string)(&e.Since), (*string)(&e.Patch), (*string)(&e.Commit), (*string)(&e.How), &e.conflicts,
	}
}

func (e *entry) numbers() [5]*int {
	return [...]*int{&e.Ahead, &e.Behind, &e.Files, &e.Added, &e.Removed}
}

func (e *entry) flags() [3]*bool { return [...]*bool{&e.Local, &e.Recorded, &e.Awaited} }
