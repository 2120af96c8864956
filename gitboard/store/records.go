package store

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// cacheVersion must change with any value's layout, and with the fold.
const cacheVersion = "12"

// state is what the cache was built from. Comparing it costs the same at any board size.
type state struct {
	sources    sources
	outbox     generation
	journal    generation
	journalEnd int64
}

func (c *cache) state() (s state) {
	u, found := c.get(stateBucket, "state")
	if !found {
		if name, _ := c.tx.Cursor().First(); name != nil && !c.tx.Writable() {
			panic("it does not say what it was built from")
		}
		return s
	}
	if u.Text() != cacheVersion {
		panic("another version of kangentic wrote it")
	}
	for i := range sourceCount {
		s.sources.tips[i], s.sources.trees[i] = repo.Hash(u.Text()), repo.Hash(u.Text())
	}
	s.sources.shared = source(u.Int())
	s.sources.checkedOut = schema.Branch(u.Text())
	s.outbox = generation(u.Text())
	s.journal = generation(u.Text())
	s.journalEnd = u.Int()
	return s
}

func (c *cache) putState(s state) {
	var p schema.Packer
	p.Text(cacheVersion)
	for i := range sourceCount {
		p.Text(string(s.sources.tips[i]))
		p.Text(string(s.sources.trees[i]))
	}
	p.Int(int64(s.sources.shared))
	p.Text(string(s.sources.checkedOut))
	p.Text(string(s.outbox))
	p.Text(string(s.journal))
	p.Int(s.journalEnd)
	c.put(stateBucket, "state", p)
}

// standing is a file's part in the outbox.
type standing int

const (
	notInOutbox standing = iota
	keptInOutbox
	retiredFromOutbox
)

// outboxCopy stands for a blob's hash where the outbox's copy is the one that counts.
const outboxCopy repo.Hash = "outbox"

// fileRecord says where a change file is, and which copy the cache has folded.
type fileRecord struct {
	blobs  [sourceCount]repo.Hash
	outbox standing
	folded repo.Hash
	tasks  []schema.TaskID
	events int
}

// winner is the copy that belongs on the board, or empty.
func (f *fileRecord) winner() repo.Hash {
	switch {
	case f.blobs[fromUpstream] != "":
		return f.blobs[fromUpstream]
	case f.blobs[fromBranch] != "":
		return f.blobs[fromBranch]
	case f.outbox == keptInOutbox:
		return outboxCopy
	}
	return f.blobs[fromHead]
}

func (f *fileRecord) onlyInHead() bool {
	return f.blobs[fromHead] != "" && f.blobs[fromUpstream] == "" && f.blobs[fromBranch] == "" && f.outbox != keptInOutbox
}

func (f *fileRecord) unsent(shared source) bool {
	return f.outbox == keptInOutbox && f.blobs[shared] == ""
}

func (c *cache) file(path schema.ChangePath) *fileRecord {
	f := &fileRecord{}
	if u, found := c.get(filesBucket, string(path)); found {
		for i := range f.blobs {
			f.blobs[i] = repo.Hash(u.Text())
		}
		f.outbox = standing(u.Int())
		f.folded = repo.Hash(u.Text())
		f.tasks = schema.UnpackList[schema.TaskID](&u)
		f.events = int(u.Int())
	}
	return f
}

func (c *cache) putFile(path schema.ChangePath, f *fileRecord) {
	if f.winner() == "" && f.outbox == notInOutbox {
		c.remove(filesBucket, string(path))
		return
	}
	var p schema.Packer
	for _, blob := range f.blobs {
		p.Text(string(blob))
	}
	p.Int(int64(f.outbox))
	p.Text(string(f.folded))
	schema.PackList(&p, f.tasks)
	p.Int(int64(f.events))
	c.put(filesBucket, string(path), p)
}

// filesOf lists the change files that hold a task's events.
func (c *cache) filesOf(id schema.TaskID) (paths []schema.ChangePath) {
	if id == "" {
		return nil
	}
	for key := range c.scan(eventsBucket, string(id)+schema.ChangesDir) {
		paths = append(paths, schema.ChangePath(key[len(id):]))
	}
	return paths
}

func (c *cache) events(id schema.TaskID) (events []schema.Event) {
	const usual = 12
	events = make([]schema.Event, 0, usual)
	for _, value := range c.scan(eventsBucket, string(id)) {
		for u := schema.Unpacker(value); u != ""; {
			events = append(events, u.Event())
		}
	}
	return events
}

// columnKey starts the key of every card that holds ref. Lengths come first, so no such key starts another.
func columnKey(ref gitboard.ColumnRef) string {
	var p schema.Packer
	p.Text(string(ref.ID))
	p.Text(ref.Name)
	p.Text(string(ref.Role))
	return string(p)
}

func unpackColumn(u *schema.Unpacker) gitboard.ColumnRef {
	return gitboard.ColumnRef{ID: schema.ColumnID(u.Text()), Name: u.Text(), Role: schema.Role(u.Text())}
}

func branchKey(branch schema.Branch) string { return string(branch) + " " }

func outlineKey(card *gitboard.Card) string { return columnKey(card.Column) + string(card.Position()) }

// packCard returns the whole card, and its outline: what follows the description and the column.
func packCard(card *gitboard.Card) (whole, outline []byte) {
	var p schema.Packer
	p.Text(card.Description)
	p = append(p, columnKey(card.Column)...)
	start := len(p)
	p.Text(string(card.Priority))
	p.Text(card.Assignee)
	schema.PackList(&p, card.Labels)
	for _, text := range []string{
		string(card.ID), card.Title, string(card.Order),
		string(card.Branch), string(card.Base), string(card.StartedBy), string(card.StartedIn), string(card.PullRequest),
	} {
		p.Text(text)
	}
	p.Time(card.CreatedAt)
	p.Time(card.UpdatedAt)
	p.Int(int64(len(card.Attachments)))
	for _, attachment := range card.Attachments {
		p.Text(attachment.Name)
		p.Text(string(attachment.Content))
	}
	p.Int(int64(len(card.Pins)))
	for _, setting := range slices.Sorted(maps.Keys(card.Pins)) { // Changed compares the bytes
		p.Text(string(setting))
		p.Text(card.Pins[setting])
	}
	p.Int(int64(len(card.Links)))
	for _, link := range card.Links {
		sign := "+"
		if link.Removed {
			sign = "-"
		}
		p.Text(sign + string(link.After))
		p.Time(link.At)
		p.Text(string(link.Event))
	}
	if card.Run.State != "" || card.IsHeading() || card.Canceled || card.Workflow != "" {
		packPipeline(&p, card)
	}
	return p, p[start:]
}

// packPipeline adds what only the cards of a pipeline or workflow have.
func packPipeline(p *schema.Packer, card *gitboard.Card) {
	run := card.Run
	for _, text := range []string{
		string(run.ID), string(run.State), string(run.Clone), strconv.FormatBool(run.ByWorker), run.Reason,
		string(card.Workflow), strconv.FormatBool(card.Canceled),
	} {
		p.Text(text)
	}
	p.Time(run.At)
	*p = append(*p, columnKey(card.Heading)...)
	schema.PackList(p, card.Skips)
}

func unpackPipeline(u *schema.Unpacker, card *gitboard.Card) {
	card.Run = gitboard.Run{ID: schema.EventID(u.Text()), State: gitboard.RunState(u.Text()), Clone: schema.CloneID(u.Text())}
	card.Run.ByWorker = u.Text() == "true"
	card.Run.Reason = u.Text()
	card.Workflow = schema.TaskID(u.Text())
	card.Canceled = u.Text() == "true"
	card.Run.At = u.Time()
	card.Heading = unpackColumn(u)
	card.Skips = schema.UnpackList[schema.ColumnID](u)
}

// unpackFacets reads the start of a card's outline, into the memory of the card before.
func unpackFacets(u *schema.Unpacker, card *gitboard.Card) {
	card.Priority = schema.Priority(u.Text())
	card.Assignee = u.Text()
	card.Labels = card.Labels[:0]
	for range u.Int() {
		card.Labels = append(card.Labels, schema.Label(u.Text()))
	}
}

// borrowed reads a value where it lies in the mapped file, so its strings last only as long as the transaction.
func borrowed(value []byte) schema.Unpacker {
	return schema.Unpacker(unsafe.String(&value[0], len(value)))
}

func unpackCard(u schema.Unpacker) (card gitboard.Card) {
	description := u.Text()
	column := unpackColumn(&u)
	unpackOutline(u, column, &card)
	card.Description = description
	return card
}

func unpackOutline(u schema.Unpacker, column gitboard.ColumnRef, card *gitboard.Card) {
	unpackFacets(&u, card)
	*card = gitboard.Card{
		Column: column, Priority: card.Priority, Assignee: card.Assignee, Labels: card.Labels,
		ID: schema.TaskID(u.Text()), Title: u.Text(), Order: schema.Order(u.Text()),
		Branch: schema.Branch(u.Text()), Base: schema.Branch(u.Text()),
		StartedBy: schema.Person(u.Text()), StartedIn: schema.CloneID(u.Text()), PullRequest: schema.PullRequest(u.Text()),
		CreatedAt: u.Time(), UpdatedAt: u.Time(),
	}
	for range u.Int() {
		card.Attachments = append(card.Attachments, gitboard.Attachment{Name: u.Text(), Content: schema.ContentHash(u.Text())})
	}
	for i := range u.Int() {
		if i == 0 {
			card.Pins = schema.Pins{}
		}
		setting := schema.Pin(u.Text())
		card.Pins[setting] = u.Text()
	}
	for range u.Int() {
		signed := u.Text()
		card.Links = append(card.Links, gitboard.Link{
			After: schema.TaskID(signed[1:]), Removed: strings.HasPrefix(signed, "-"), At: u.Time(), Event: schema.EventID(u.Text()),
		})
	}
	if u != "" {
		unpackPipeline(&u, card)
	}
}
