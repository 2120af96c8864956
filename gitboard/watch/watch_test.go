package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// fixture is a Watcher on a folder of its own.
type fixture struct {
	*Watcher
	t    *testing.T
	root string
	ctx  context.Context
}

func newFixture(t *testing.T, options Options) *fixture {
	t.Helper()
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	f := &fixture{t: t, ctx: ctx}
	root, err := filepath.EvalSymlinks(t.TempDir())
	f.check(err)
	f.root = root
	f.Watcher, err = New(options)
	f.check(err)
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name string) {
	f.t.Helper()
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.check(os.WriteFile(f.path(name), []byte("text"), 0o600))
}

func (f *fixture) wait() {
	f.t.Helper()
	if !f.Wait(f.ctx) {
		f.t.Fatalf("no change came; so far: %+v", f.Take())
	}
}

// follow also takes the report that a new folder causes.
func (f *fixture) follow(set Set) {
	f.t.Helper()
	set.Root = f.root
	f.check(f.Follow(set))
	f.wait()
	if !f.Take().Incomplete {
		f.t.Fatal("the changes from before a folder was watched count as known")
	}
}

// until returns all the changes up to one of name.
func (f *fixture) until(name string) Changes {
	f.t.Helper()
	for !f.changed[f.path(name)] {
		f.wait()
	}
	return f.Take()
}

func TestOnlyFollowedNamesAreReported(t *testing.T) {
	f := newFixture(t, Options{})
	f.write("folder/old")
	f.write("untouched")
	f.follow(Set{
		Files:   []string{f.path("replaced"), f.path("untouched"), f.path("last"), ""},
		Folders: []string{f.path("folder")},
	})
	f.write("lock")
	f.check(os.Chmod(f.path("untouched"), 0o700))
	f.write("temporary")
	f.check(os.Rename(f.path("temporary"), f.path("replaced")))
	f.write("folder/new")
	f.check(os.Remove(f.path("folder/old")))
	f.write("last")

	want := []string{f.path("folder/new"), f.path("folder/old"), f.path("last"), f.path("replaced")}
	for _, path := range want {
		for !f.changed[path] {
			f.wait()
		}
	}
	changes := f.Take()
	if !slices.Equal(changes.Paths, want) || changes.Incomplete {
		t.Errorf("the changes are %+v, want all of %v", changes, want)
	}
	if names := changes.NamesIn(f.path("folder")); !slices.Equal(names, []string{"new", "old"}) {
		t.Errorf("the names in the folder are %v", names)
	}
	if again := f.Take(); len(again.Paths) > 0 {
		t.Errorf("a second Take has %v", again.Paths)
	}
}

func TestFoldersMayComeAndGo(t *testing.T) {
	f := newFixture(t, Options{})
	f.follow(Set{Folders: []string{f.path("a/b/c")}})
	for _, name := range []string{"first", "second"} {
		f.check(os.MkdirAll(f.path("a/b/c"), 0o700))
		if !f.until("a").Incomplete {
			t.Error("the changes in a new folder count as known")
		}
		f.write("a/b/c/" + name)
		f.until("a/b/c/" + name)
		f.check(os.Rename(f.path("a"), f.path(name)))
		f.until("a")
	}
}

func TestAFileInAFoldersPlaceIsNoError(t *testing.T) {
	f := newFixture(t, Options{})
	f.write("refs/heads")
	f.follow(Set{Files: []string{f.path("refs/heads/team/main"), f.path("HEAD")}})
	f.write("HEAD")
	f.until("HEAD")
}

func TestFollowReplacesTheSet(t *testing.T) {
	f := newFixture(t, Options{})
	f.write("old/file")
	f.write("new/file")
	f.follow(Set{Files: []string{f.path("old/file")}})
	f.follow(Set{Files: []string{f.path("new/file")}})
	f.write("old/file")
	f.write("new/file")
	if changes := f.until("new/file"); len(changes.Paths) != 1 {
		t.Errorf("the changes are %v", changes.Paths)
	}
	if slices.Contains(f.system.WatchList(), f.path("old")) {
		t.Error("the old folder is still watched")
	}
}

func TestABurstIsOneChange(t *testing.T) {
	const gather = 500 * time.Millisecond
	f := newFixture(t, Options{Gather: gather})
	f.follow(Set{Files: []string{f.path("one"), f.path("two")}})
	f.write("one")
	f.write("two")
	start := time.Now()
	f.wait()
	if took := time.Since(start); took < gather {
		t.Errorf("Wait ended after %v", took)
	}
	if changes := f.Take(); len(changes.Paths) != 2 {
		t.Errorf("the changes are %v", changes.Paths)
	}
}

func TestUntilQuietCountsFromTheLastChange(t *testing.T) {
	const gather = 500 * time.Millisecond
	f := newFixture(t, Options{Gather: gather, UntilQuiet: true})
	f.follow(Set{Files: []string{f.path("one"), f.path("two")}})
	f.write("one")
	written := make(chan time.Time, 1)
	time.AfterFunc(gather/2, func() {
		written <- time.Now()
		if err := os.WriteFile(f.path("two"), nil, 0o600); err != nil {
			t.Error(err)
		}
	})
	f.until("two")
	if quiet := time.Since(<-written); quiet < gather {
		t.Errorf("Wait ended %v after the last change", quiet)
	}
}

func TestLostEventsAreReportedAndWatchingGoesOn(t *testing.T) {
	f := newFixture(t, Options{})
	f.follow(Set{Files: []string{f.path("file")}})
	go func() { f.system.Errors <- fsnotify.ErrEventOverflow }()
	f.wait()
	if !f.Take().Incomplete {
		t.Error("the loss is not reported")
	}
	f.write("file")
	f.until("file")
}

func TestWhatElseEndsAWait(t *testing.T) {
	wake := make(chan struct{}, 1)
	f := newFixture(t, Options{Gather: time.Hour, Wake: wake})
	f.check(f.Follow(Set{Files: []string{f.path("file")}}))
	wake <- struct{}{}
	f.wait()

	canceled, cancel := context.WithCancel(f.ctx)
	cancel()
	if f.Wait(canceled) {
		t.Error("Wait is true after its context has ended")
	}
	f.Close()
	if f.Wait(f.ctx) || f.ctx.Err() != nil {
		t.Error("Wait does not end with false on a closed Watcher")
	}
}
