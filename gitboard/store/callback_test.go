package store

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// addTasks adds tasks to the first column, each with a title, an assignee and a label that hold its number.
func (c *clone) addTasks(count int) {
	c.t.Helper()
	_, err := c.Update(c.t.Context(), c.author, func(d *gitboard.Draft) error {
		for i := range count {
			id, err := d.Add(gitboard.NewTask{Title: fmt.Sprint("Task ", i), Column: d.Columns[0]})
			if err != nil {
				return err
			}
			assignee := fmt.Sprint("person ", i)
			label := schema.Label(fmt.Sprint("label-", i))
			if err := d.Edit(id, gitboard.Edit{Assignee: &assignee, AddLabels: []schema.Label{label}}); err != nil {
				return err
			}
		}
		return nil
	})
	c.check(err)
	c.snapshot() // which brings the cache up to date
}

// cacheSurvives reports whether the cache is the same file after do as before.
func (c *clone) cacheSurvives(do func()) bool {
	c.t.Helper()
	link := c.home.Cache() + ".link" // it keeps a new file from getting the same number
	c.check(os.Link(c.home.Cache(), link))
	do()
	before, err := os.Stat(link)
	c.check(err)
	c.check(os.Remove(link))
	after, err := os.Stat(c.home.Cache())
	return err == nil && os.SameFile(before, after)
}

func panicOf(do func()) (cause any) {
	defer func() { cause = recover() }()
	do()
	return nil
}

func TestAPanicInACallbackGoesToTheCaller(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	c.addTasks(3)
	want, _ := c.snapshot()
	mistakes := map[string]func(*gitboard.Board){
		"its own": func(*gitboard.Board) { panic("a mistake") },
		"a nil task": func(b *gitboard.Board) {
			t.Log(b.Task("00000000").Title)
		},
		"in a loop over the cache": func(b *gitboard.Board) {
			for range b.OutlinesIn(b.Columns[0]) {
				panic("a mistake")
			}
		},
		"in a filter": func(b *gitboard.Board) {
			for range b.Positions(b.ColumnRefs()[0], func(gitboard.Card) bool { panic("a mistake") }) {
				t.Error("the filter let a card pass")
			}
		},
	}
	operations := map[string]func(func(*gitboard.Board)) error{
		"View": func(use func(*gitboard.Board)) error {
			return c.View(t.Context(), func(b *gitboard.Board) error {
				use(b)
				return nil
			})
		},
		"Update": func(use func(*gitboard.Board)) error {
			_, err := c.Update(t.Context(), c.author, func(d *gitboard.Draft) error {
				_, err := d.Add(gitboard.NewTask{Title: "Never recorded"})
				use(d.Board)
				return err
			})
			return err
		},
	}
	for operationName, operation := range operations {
		for mistakeName, mistake := range mistakes {
			name := operationName + ", " + mistakeName
			calls := 0
			var cause any
			survives := c.cacheSurvives(func() {
				cause = panicOf(func() {
					c.check(operation(func(b *gitboard.Board) {
						calls++
						mistake(b)
					}))
				})
			})
			_, fromRuntime := cause.(runtime.Error)
			if cause != "a mistake" && !fromRuntime {
				t.Errorf("%s: the caller got the panic %v", name, cause)
			}
			if calls != 1 || !survives {
				t.Errorf("%s: the callback ran %d times, and the cache survives: %t", name, calls, survives)
			}
			unlock, locked, err := private.TryLock(c.home.Lock())
			c.check(err)
			if !locked {
				t.Fatalf("%s: the board is still locked", name)
			}
			unlock()
			if got, _ := c.snapshot(); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: the board has changed", name)
			}
		}
	}
}

func TestAnotherCachesDamageIsAnOrdinaryError(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	c.addTasks(1)
	foreign := new(cache).damaged(errors.New("of another board"))
	calls := 0
	var err error
	survives := c.cacheSurvives(func() {
		err = c.View(t.Context(), func(*gitboard.Board) error {
			calls++
			return foreign
		})
	})
	if !errors.Is(err, foreign) || calls != 1 || !survives {
		t.Errorf("the error is %v, the callback ran %d times, and the cache survives: %t", err, calls, survives)
	}
}

// spoil changes a text wherever it stands in the cache's file, and leaves the checksums as they are.
func (c *clone) spoil(text string) {
	content, err := os.ReadFile(c.home.Cache())
	c.check(err)
	spoiled := strings.ReplaceAll(string(content), text, strings.ToUpper(text))
	file, err := os.OpenFile(c.home.Cache(), os.O_WRONLY, 0)
	c.check(err)
	_, err = file.WriteString(spoiled)
	c.check(errors.Join(err, file.Close()))
}

func TestDamageThatACallbackMeetsRebuildsTheCacheAndRunsItAgain(t *testing.T) {
	t.Parallel()
	damages := map[string]func(*clone){
		"a changed value": func(c *clone) { c.spoil("Task 1") },
		"a fault":         func(c *clone) { c.check(os.Truncate(c.home.Cache(), 0)) },
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS == "windows" {
				t.Skip("Windows lets nobody change a mapped file")
			}
			c := newClone(t, "one")
			c.addTasks(50)
			calls := 0
			_, err := c.Update(t.Context(), c.author, func(d *gitboard.Draft) error {
				calls++
				id, err := d.Add(gitboard.NewTask{Title: "Added once", Column: d.Columns[0]})
				if calls == 1 {
					damage(c)
				}
				if cards := d.In(d.Columns[0]); len(cards) < 50 {
					t.Errorf("beside %s, the column has %d cards", id, len(cards))
				}
				return err
			})
			c.check(err)
			if got, _ := c.snapshot(); calls != 2 || len(got.Cards) != 51 {
				t.Errorf("the callback ran %d times, and the board has %d cards", calls, len(got.Cards))
			}
		})
	}
}

func TestAValueThatCannotBeDecodedIsDamage(t *testing.T) {
	t.Parallel()
	c := newClone(t, "one")
	c.addTasks(2)
	want, _ := c.snapshot()
	for _, b := range []bucket{cardsBucket, outlinesBucket, eventsBucket} {
		_, err := withCache(c.home.Cache(), func(cache *cache) error {
			c.check(cache.begin(true))
			for key := range cache.scan(b, "") {
				cache.put(b, string(key), []byte{100}) // the length of a text that is not there
			}
			return cache.commit()
		})
		c.check(err)
		if got, _ := c.snapshot(); !reflect.DeepEqual(got, want) {
			t.Errorf("bucket %d: the board is %+v", b, got)
		}
	}
}

func TestStringsOutlastTheCache(t *testing.T) {
	t.Parallel()
	const count = 400 // which takes several of the copier's chunks
	c := newClone(t, "one")
	c.addTasks(count)
	var kept, copies []string
	keep := func(texts ...string) {
		for _, text := range texts {
			kept = append(kept, text)
			copies = append(copies, strings.Clone(text))
		}
	}
	c.check(c.View(t.Context(), func(b *gitboard.Board) error {
		for card := range b.OutlinesIn(b.Columns[0]) {
			keep(string(card.ID), card.Title, card.Assignee, string(card.Labels[0]), card.Column.Name)
		}
		filter := func(card gitboard.Card) bool {
			keep(card.Assignee, string(card.Labels[0]))
			return false
		}
		for position := range b.Positions(b.ColumnRefs()[0], filter) {
			keep(string(position))
		}
		for _, card := range b.In(b.Columns[0]) {
			keep(card.Title, b.Task(card.ID).Events[0].Title)
		}
		for id := range b.Containing([]string{"task"}) {
			keep(string(id))
		}
		return nil
	}))
	// With the file emptied, not even a later mapping at the same address could hold the same bytes.
	c.check(os.Truncate(c.home.Cache(), 0))
	runtime.GC()
	if len(kept) != 11*count || !slices.Equal(kept, copies) {
		t.Errorf("%d strings were kept, or some have changed", len(kept))
	}
}
