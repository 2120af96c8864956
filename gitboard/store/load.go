package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const manyFiles = 50

// loadFiles replaces the events of each touched file whose winning copy has
// changed. Git is read by one goroutine; parsing, which costs far more, by all cores.
func (r *refresher) loadFiles() error {
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	loaded := map[schema.ChangePath]loadedFile{}
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(r.files)), func(path schema.ChangePath) bool { return r.files[path].winner() == r.files[path].folded })
	r.readBlob = r.repo.Blob
	if len(changed) >= manyFiles {
		r.readBlob = r.repo.BlobOfMany
	}
	for done, path := range changed {
		file := r.files[path]
		if len(changed) >= manyFiles && r.Progress != nil {
			r.announced = len(changed)
			r.Progress(done, r.announced)
		}
		content, problem, err := r.readCopy(path, file.winner())
		if err != nil {
			return errors.Join(fmt.Errorf("read %s: %w", path, err), parsers.Wait())
		}
		parsers.Go(func() error {
			var events []schema.Event
			if problem == nil && file.winner() != "" {
				events, problem = schema.ReadChangeFile(content)
			}
			result := loadedFile{packByTask(events), len(events), problem}
			mu.Lock()
			defer mu.Unlock()
			loaded[path] = result
			if r.old != (state{}) && file.folded == "" {
				r.arrivals = append(r.arrivals, slices.DeleteFunc(events, func(e schema.Event) bool {
					return e.Kind != schema.Commented && e.Assignee == "" && (e.Kind != schema.Moved || e.Actor == schema.ActorPerson)
				})...)
			}
			return nil
		})
	}
	if err := parsers.Wait(); err != nil {
		return err
	}
	for path, file := range r.files {
		if result, ok := loaded[path]; ok {
			r.replaceEvents(path, file, result)
			delete(loaded, path) // the cache has its own copy
		}
		r.cache.putFile(path, file)
		if file.unsent(r.sources.shared) {
			r.cache.put(unsentBucket, string(path), nil)
		} else {
			r.cache.remove(unsentBucket, string(path))
		}
	}
	return nil
}

type loadedFile struct {
	byTask  map[schema.TaskID]schema.Packer
	events  int
	problem error
}

// readCopy tells a problem with one file, which the board lives with, from a failure to read git.
func (r *refresher) readCopy(path schema.ChangePath, blob repo.Hash) (content []byte, problem, err error) {
	switch {
	case blob == "":
		return nil, nil, nil
	case !isPlainPath(path):
		return nil, errors.New("its name may hold only letters, digits, dots, hyphens and underscores"), nil
	case blob == outboxCopy:
		content, problem = os.ReadFile(r.outboxFile(string(path)))
		return content, problem, nil
	}
	if content, err = r.readBlob(blob, schema.MaxChangeFileBytes); errors.Is(err, repo.ErrTooLarge) {
		return nil, schema.ErrChangeFileTooLarge, nil
	}
	return content, nil, err
}

// isPlainPath keeps a name from a teammate's tree from leading out of the outbox, or acting as a git pathspec.
func isPlainPath(path schema.ChangePath) bool {
	name := strings.TrimPrefix(string(path), schema.ChangesDir)
	return !strings.Contains(name, "/.") && !strings.Contains(name, "//") &&
		strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789._-/") == ""
}

func (r *refresher) replaceEvents(path schema.ChangePath, file *fileRecord, loaded loadedFile) {
	for _, id := range file.tasks {
		r.cache.remove(eventsBucket, string(id)+string(path))
		r.dirty[id] = true
	}
	for id, packed := range loaded.byTask {
		r.cache.put(eventsBucket, string(id)+string(path), packed)
		r.dirty[id] = true
	}
	r.cache.remove(problemsBucket, string(path))
	if loaded.problem != nil {
		r.cache.put(problemsBucket, string(path), []byte(loaded.problem.Error()))
	}
	file.folded = file.winner()
	file.tasks = slices.Collect(maps.Keys(loaded.byTask))
	file.events = loaded.events
}

// packByTask leaves no spare room in a value, since a first build holds them all at once.
func packByTask(events []schema.Event) map[schema.TaskID]schema.Packer {
	places := map[schema.TaskID][]int{}
	for i := range events {
		places[events[i].Task] = append(places[events[i].Task], i)
	}
	byTask := make(map[schema.TaskID]schema.Packer, len(places))
	var scratch schema.Packer
	for id, own := range places {
		scratch = scratch[:0]
		for _, i := range own {
			scratch.Event(&events[i])
		}
		byTask[schema.TaskID(strings.Clone(string(id)))] = slices.Clone(scratch) // the id would keep the whole file in memory
	}
	return byTask
}
