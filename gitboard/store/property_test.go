package store

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/repo/gittest"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// clone is a real repository whose board branch a test fills with change files.
type clone struct {
	*Store
	t      *testing.T
	dir    gittest.Dir
	author gitboard.Author
	held   map[string][]byte
}

func newClone(t *testing.T, name string) *clone {
	t.Helper()
	return cloneIn(t, gittest.Init(t), name)
}

func cloneIn(t *testing.T, dir gittest.Dir, name string) *clone {
	t.Helper()
	author := gitboard.Author{
		By:    schema.Person(name + " <x@example.com>"),
		Actor: schema.ActorPerson,
		Clone: schema.CloneID(name),
	}
	c := &clone{t: t, dir: dir, author: author, held: map[string][]byte{}}
	r, err := repo.Open(c.dir.Path)
	c.check(err)
	t.Cleanup(r.Close)
	layout, _, err := schema.ReadLayout(nil, nil)
	c.check(err)
	c.Store = New(r, Options{Layout: layout, Branch: "main"})
	return c
}

func (c *clone) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// hold makes the board branch hold exactly these change files.
func (c *clone) hold(files map[string][]byte) {
	blobs := map[string]repo.Hash{}
	for path, content := range files {
		blob, err := c.repo.WriteBlob(content)
		c.check(err)
		blobs[path] = blob
	}
	tree, err := c.repo.WriteTree("", blobs)
	c.check(err)
	commit, err := c.repo.WriteCommit(repo.Commit{Tree: tree}, string(c.author.By), "Hold files")
	c.check(err)
	c.dir.Git("update-ref", "refs/heads/main", string(commit))
	c.held = maps.Clone(files)
}

// snapshot is everything that a board can be asked.
type snapshot struct {
	Tasks    map[schema.TaskID]gitboard.Task
	Cards    map[schema.TaskID]gitboard.Card
	Columns  map[string][]schema.TaskID
	Found    []schema.TaskID
	OnBranch []schema.TaskID
}

func emptySnapshot() snapshot {
	return snapshot{
		Tasks:   map[schema.TaskID]gitboard.Task{},
		Cards:   map[schema.TaskID]gitboard.Card{},
		Columns: map[string][]schema.TaskID{},
	}
}

func (c *clone) snapshot() (s snapshot, after map[schema.TaskID][]schema.TaskID) {
	c.check(c.View(c.t.Context(), func(b *gitboard.Board) error {
		s = emptySnapshot()
		after = map[schema.TaskID][]schema.TaskID{}
		for id := range b.IDs("") {
			s.Tasks[id] = *b.Task(id)
			card, _ := b.Card(id)
			s.Cards[id] = withoutEmptyLists(card)
		}
		together := b.After(slices.Collect(maps.Values(s.Cards))...)
		for id, card := range s.Cards {
			after[id] = append([]schema.TaskID(nil), b.After(card)[id]...)
			if !slices.Equal(after[id], together[id]) {
				c.t.Errorf("%s waits for %v alone and for %v in a list", id, after[id], together[id])
			}
		}
		for _, column := range b.Columns {
			for _, card := range b.In(column) {
				s.Columns[column.Name] = append(s.Columns[column.Name], card.ID)
			}
			var outlined []schema.TaskID
			for outline := range b.OutlinesIn(column) {
				card := *outline
				card.Description = s.Cards[card.ID].Description
				if !reflect.DeepEqual(withoutEmptyLists(card), s.Cards[card.ID]) {
					c.t.Errorf("the outline is %+v, and the card %+v", card, s.Cards[card.ID])
				}
				outlined = append(outlined, card.ID)
			}
			if !slices.Equal(outlined, s.Columns[column.Name]) {
				c.t.Errorf("%s has the outlines %v, and the cards %v", column.Name, outlined, s.Columns[column.Name])
			}
		}
		s.Found = slices.Collect(b.Containing([]string{"text 1"}))
		s.OnBranch = b.OnBranch("work")
		return nil
	}))
	return s, after
}

func withoutEmptyLists(card gitboard.Card) gitboard.Card {
	card.Labels = append([]schema.Label(nil), card.Labels...)
	card.Attachments = append([]gitboard.Attachment(nil), card.Attachments...)
	return card
}

// replay folds events with no cache at all.
func replay(events []schema.Event) snapshot {
	byTask := map[schema.TaskID][]schema.Event{}
	for _, e := range events {
		byTask[e.Task] = append(byTask[e.Task], e)
	}
	s := emptySnapshot()
	for _, id := range slices.Sorted(maps.Keys(byTask)) {
		task := gitboard.Fold(byTask[id])
		if task == nil {
			continue
		}
		s.Tasks[id] = *task
		s.Cards[id] = withoutEmptyLists(task.Card)
		if task.Deleted {
			continue
		}
		s.Columns[task.Column.Name] = append(s.Columns[task.Column.Name], id)
		if containsText(task, "text 1") {
			s.Found = append(s.Found, id)
		}
		if task.Branch == "work" {
			s.OnBranch = append(s.OnBranch, id)
		}
	}
	for _, ids := range s.Columns {
		slices.SortFunc(ids, func(a, b schema.TaskID) int {
			return cmp.Compare(string(s.Cards[a].Order)+string(a), string(s.Cards[b].Order)+string(b))
		})
	}
	return s
}

func containsText(task *gitboard.Task, text string) bool {
	return task.Title == text || task.Description == text || task.Assignee == text ||
		slices.ContainsFunc(task.Comments, func(c gitboard.Comment) bool { return c.Text == text })
}

func (c *clone) heldEvents() (events []schema.Event) {
	for _, content := range c.held {
		read, err := schema.ReadChangeFile(content)
		c.check(err)
		events = append(events, read...)
	}
	return events
}

// randomCommand may be refused, like any command.
func randomCommand(random *rand.Rand, d *gitboard.Draft) error {
	ids := slices.Collect(d.IDs(""))
	text := fmt.Sprint("text ", random.IntN(4))
	column := d.Columns[random.IntN(3)]
	if len(ids) < 2 || len(ids) < 7 && random.IntN(4) == 0 {
		id := schema.TaskID(fmt.Sprintf("%08x", random.Uint32()))
		_, err := d.Add(gitboard.NewTask{ID: id, Title: text, Column: column})
		return err
	}
	id := ids[random.IntN(len(ids))]
	other := ids[random.IntN(len(ids))]
	labels := []schema.Label{schema.Label(fmt.Sprint("l", random.IntN(3)))}
	priority := schema.Priorities()[random.IntN(5)]
	edit := func(e gitboard.Edit) func() error { return func() error { return d.Edit(id, e) } }
	commands := []func() error{
		edit(gitboard.Edit{Title: &text}),
		edit(gitboard.Edit{Description: &text, Priority: &priority}),
		edit(gitboard.Edit{Assignee: &text}),
		edit(gitboard.Edit{AddLabels: labels}),
		edit(gitboard.Edit{RemoveLabels: labels}),
		edit(gitboard.Edit{AddAfter: []schema.TaskID{other}}),
		edit(gitboard.Edit{AddAfter: []schema.TaskID{other}}),
		edit(gitboard.Edit{RemoveAfter: []schema.TaskID{other}}),
		edit(gitboard.Edit{Attach: []gitboard.Attachment{{Name: "a.txt", Content: schema.HashContent([]byte(text))}}}),
		edit(gitboard.Edit{Pins: schema.Pins{schema.AllPins()[random.IntN(5)]: []string{"", text}[random.IntN(2)]}}),
		edit(gitboard.Edit{Detach: []string{"a.txt"}}),
		func() error {
			return d.Move(id, column, gitboard.Place{Side: gitboard.Side(random.IntN(5)), Other: other})
		},
		func() error { return d.Move(id, column, gitboard.Place{}) },
		func() error { return d.Comment(id, text) },
		func() error { return d.Bind(id, []schema.Branch{"", "work"}[random.IntN(2)], "") },
		func() error { return d.Delete(id) },
		func() error { return d.Restore(id) },
		func() error { return d.Restore(id) },
	}
	return commands[random.IntN(len(commands))]()
}

// history returns the change files of three clones that work at once, with clocks hours apart,
// and exchange some files now and then.
func history(t *testing.T, random *rand.Rand) map[string][]byte {
	all := map[string][]byte{}
	clones := []*clone{newClone(t, "one"), newClone(t, "two"), newClone(t, "three")}
	for step := range 90 {
		number := random.IntN(len(clones))
		c, clock := clones[number], time.Date(2026, 1, 1, 3*number, 0, step, 0, time.UTC)
		files := maps.Clone(c.held)
		c.check(c.View(t.Context(), func(b *gitboard.Board) error {
			if draft := b.Draft(c.author, clock); randomCommand(random, draft) == nil && len(draft.Events()) > 0 {
				path := fmt.Sprintf("%s/2026-%02d/%d.yaml", schema.ChangesDir, 1+step%3, step)
				all[path] = schema.ChangeFiles(schema.AppendEvents(nil, draft.Events()))[0]
				files[path] = all[path]
			}
			return nil
		}))
		for _, path := range slices.Sorted(maps.Keys(all)) {
			if random.IntN(5) == 0 {
				files[path] = all[path]
			}
		}
		c.hold(files)
	}
	return all
}

func TestAnyOrderAndDuplicationFoldsAlikeAndTheCacheEqualsAReplay(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			all := history(t, random)
			atOnce := newClone(t, "at once")
			atOnce.hold(all)
			want, wantAfter := atOnce.snapshot()
			if len(want.Tasks) < 5 {
				t.Fatalf("the history has only %d tasks", len(want.Tasks))
			}
			assertAcyclic(t, wantAfter)

			c := newClone(t, "bit by bit")
			for round := range 12 {
				files := map[string][]byte{}
				for _, path := range slices.Sorted(maps.Keys(all)) {
					if round == 11 || random.IntN(3) > 0 {
						files[path] = all[path]
					}
					if random.IntN(4) == 0 {
						files[fmt.Sprintf("%s/copies/%d.yaml", schema.ChangesDir, random.IntN(50))] = all[path]
					}
				}
				c.hold(files)
				events := c.heldEvents()
				random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
				if got, _ := c.snapshot(); !reflect.DeepEqual(got, replay(events)) {
					t.Fatalf("round %d: the cache has\n%+v\nand a replay\n%+v", round, got, replay(events))
				}
			}
			if got, after := c.snapshot(); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(after, wantAfter) {
				t.Fatalf("the same files gave\n%+v\nand\n%+v", got, want)
			}
		})
	}
}

func assertAcyclic(t *testing.T, after map[schema.TaskID][]schema.TaskID) {
	var visit func(path []schema.TaskID)
	visit = func(path []schema.TaskID) {
		for _, next := range after[path[len(path)-1]] {
			if slices.Contains(path, next) {
				t.Fatalf("cycle through %v", path)
			}
			visit(append(path, next))
		}
	}
	for id := range after {
		visit([]schema.TaskID{id})
	}
}

func (c *clone) randomUpdates(random *rand.Rand, count int) (acknowledged []schema.Event) {
	for range count {
		events, err := c.Update(c.t.Context(), c.author, func(d *gitboard.Draft) error {
			return randomCommand(random, d)
		})
		if err == nil {
			acknowledged = append(acknowledged, events...)
		}
	}
	return acknowledged
}

func TestTheCacheEqualsAReplayThroughJournalOutboxAndGit(t *testing.T) {
	t.Parallel()
	random, c := rand.New(rand.NewPCG(5, 0)), newClone(t, "one")
	start := c.dir.Commit("README.md", "text")
	var acknowledged []schema.Event
	for step := range 24 {
		acknowledged = append(acknowledged, c.randomUpdates(random, 4)...)
		switch random.IntN(4) {
		case 0, 1:
			_, err := c.Commit(t.Context(), CommitOptions{Author: c.author.By, All: true})
			c.check(err)
		case 2:
			c.dir.Git("reset", "--quiet", "--hard", start)
		}
		if got, _ := c.snapshot(); !reflect.DeepEqual(got, replay(acknowledged)) {
			t.Fatalf("step %d: the cache has\n%+v\nand a replay\n%+v", step, got, replay(acknowledged))
		}
	}
}

func TestAJournalCutAnywhereKeepsEveryEarlierCommand(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	acknowledged := c.randomUpdates(rand.New(rand.NewPCG(6, 0)), 5)
	path := c.home.Journal()
	before, err := os.ReadFile(path)
	c.check(err)
	_, err = c.Update(t.Context(), c.author, func(d *gitboard.Draft) error {
		return d.Comment(acknowledged[0].Task, "two\n# record 1 0\nlines")
	})
	c.check(err)
	whole, err := os.ReadFile(path)
	c.check(err)
	for cut := len(before); cut < len(whole); cut += 3 {
		// A power cut can also leave the file at its full length, with zeros where the data never landed.
		c.check(os.WriteFile(path, append(slices.Clone(whole[:cut]), make([]byte, cut%2*(len(whole)-cut))...), 0o600))
		if got, _ := c.snapshot(); !reflect.DeepEqual(got, replay(acknowledged)) || len(c.Problems()) > 0 {
			t.Fatalf("cut at %d: %v, %+v", cut, c.Problems(), got)
		}
	}
}

func TestADamagedOrForeignCacheIsRebuilt(t *testing.T) {
	t.Parallel()
	random, c := rand.New(rand.NewPCG(7, 0)), newClone(t, "one")
	want := replay(c.randomUpdates(random, 40))
	path := c.home.Cache()
	rebuilt := func(damage string) {
		t.Helper()
		if got, _ := c.snapshot(); !reflect.DeepEqual(got, want) {
			t.Fatalf("after %s the board is %+v", damage, got)
		}
	}
	rebuilt("nothing")
	intact, err := os.ReadFile(path)
	c.check(err)
	for offset := 0; offset < len(intact); offset += os.Getpagesize() {
		c.check(os.WriteFile(path, intact[:offset+1], 0o600))
		rebuilt(fmt.Sprint("a cut at ", offset))
		for _, fill := range []func() byte{func() byte { return 0 }, func() byte { return byte(random.Uint32()) }} {
			damaged := slices.Clone(intact)
			for i := range os.Getpagesize() {
				damaged[offset+i] = fill()
			}
			c.check(os.WriteFile(path, damaged, 0o600))
			rebuilt(fmt.Sprint("a bad page at ", offset))
		}
	}

	_, err = withCache(path, func(cache *cache) error {
		c.check(cache.begin(true))
		var other schema.Packer
		other.Text("another version")
		cache.put(stateBucket, "state", other)
		cache.put(idsBucket, "00000000", []byte("what that version kept"))
		return cache.commit()
	})
	c.check(err)
	rebuilt("another version")
}

func TestALargeFirstBuildIsCommittedInPartsAndComesOutWhole(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	var events []schema.Event
	for i := range 20 {
		events = append(events, schema.Event{
			Kind: schema.Created, Task: schema.TaskID(fmt.Sprintf("%08d", i)), Title: "Long", To: "To Do", Order: "i",
			Description: strings.Repeat("x", schema.MaxTextBytes),
			At:          time.UnixMilli(1).UTC(), ID: schema.EventID(fmt.Sprint(i)),
		})
	}
	c.hold(map[string][]byte{schema.ChangesDir + "/long.yaml": schema.ChangeFiles(schema.AppendEvents(nil, events))[0]})
	if got, _ := c.snapshot(); len(got.Cards) != len(events) || !reflect.DeepEqual(got, replay(events)) {
		t.Fatalf("the board has %d cards, or differs from a replay", len(got.Cards))
	}
}

func TestASlowClockCannotPutAnEffectBeforeItsCause(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	var events []schema.Event
	c.check(c.View(t.Context(), func(b *gitboard.Board) error {
		draft := b.Draft(c.author, time.Now().Add(24*time.Hour))
		id, err := draft.Add(gitboard.NewTask{Title: "From a fast clock"})
		if err != nil {
			return err
		}
		err = draft.Move(id, b.Columns[1], gitboard.Place{})
		events = draft.Events()
		return err
	}))
	c.hold(map[string][]byte{schema.ChangesDir + "/a.yaml": schema.ChangeFiles(schema.AppendEvents(nil, events))[0]})
	_, err := c.Update(t.Context(), c.author, func(d *gitboard.Draft) error {
		return d.Move(events[0].Task, d.Columns[2], gitboard.Place{})
	})
	c.check(err)
	if got, _ := c.snapshot(); len(got.Columns["Executing"]) != 1 {
		t.Errorf("the later move lost: %v", got.Columns)
	}
}
