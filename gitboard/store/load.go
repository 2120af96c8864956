package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// manyFiles is the number from which a load reports its progress, and is worth starting a git process for.
const manyFiles = 50

// loadedFile is the winning copy of a change file, on its way into the cache.
type loadedFile struct {
	path schema.ChangePath
	// problem says why the file's events are missing. The board works without them.
	problem  error
	byTask   map[schema.TaskID]schema.Packer
	events   int
	arrivals []schema.Event
	purged   []schema.TaskID
}

// loadFiles replaces the events of each touched file whose winning copy has changed, and stores the files' records.
func (r *refresher) loadFiles() error {
	var files []loadedFile
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		if file := r.files[path]; file.winner() != file.folded {
			files = append(files, loadedFile{path: path})
		}
	}
	if err := r.readFiles(files); err != nil {
		return err
	}
	for i := range files {
		r.replaceEvents(&files[i])
		*r.arrivals = append(*r.arrivals, files[i].arrivals...)
		files[i] = loadedFile{} // the cache has its own copy
	}
	for path, file := range r.files {
		r.cache.putFileRecord(path, file)
		if file.unsent(r.now.sources.shared) {
			r.cache.put(unsentBucket, string(path), nil)
		} else {
			r.cache.remove(unsentBucket, string(path))
		}
	}
	return nil
}

// readFiles fills in files. Git is read by one goroutine; parsing, which costs far more, is done by all cores.
func (r *refresher) readFiles(files []loadedFile) error {
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	purged := r.purges.tasks()
	many := len(files) >= manyFiles
	for i := range files {
		if many && r.progress != nil {
			r.progress(i, len(files))
			r.announced = len(files)
		}
		file := &files[i]
		record := r.files[file.path]
		if record.winner() == "" {
			continue
		}
		content, problem, err := r.readCopy(file.path, record.winner(), many)
		if err != nil {
			return errors.Join(fmt.Errorf("read %s: %w", file.path, err), parsers.Wait())
		}
		if problem != nil {
			file.problem = problem
			continue
		}
		isNew := record.folded == "" && !r.isFirstBuild()
		parsers.Go(func() error {
			file.parse(schema.Redact(content, purged), isNew)
			return nil
		})
	}
	return parsers.Wait()
}

func (f *loadedFile) parse(content []byte, isNew bool) {
	events, problem := schema.ReadChangeFile(content)
	f.problem = problem
	f.byTask = packByTask(events)
	f.events = len(events)
	f.purged = purgedIn(events)
	if !isNew {
		return
	}
	for i := range events {
		if isArrival(&events[i]) {
			f.arrivals = append(f.arrivals, events[i])
		}
	}
}

// isArrival is true of the events that a person may want to be told of.
func isArrival(e *schema.Event) bool {
	automaticMove := e.Kind == schema.Moved && e.Actor != schema.ActorPerson
	return e.Kind == schema.Commented || e.Assignee != "" || automaticMove
}

// readCopy tells a problem with one file, which the board lives with, from a failure to read git.
func (r *refresher) readCopy(path schema.ChangePath, blob repo.Hash, many bool) (content []byte, problem, err error) {
	if !isPlainName(strings.TrimPrefix(string(path), r.home.ChangesDir())) {
		return nil, errors.New("its name may hold only letters, digits, dots, hyphens and underscores"), nil
	}
	if blob == outboxCopy {
		content, problem = os.ReadFile(r.home.OutboxFile(string(path)))
		return content, problem, nil
	}
	read := r.repo.Blob
	if many {
		read = r.repo.BlobOfMany
	}
	content, err = read(blob, schema.MaxChangeFileBytes)
	if errors.Is(err, repo.ErrTooLarge) {
		return nil, schema.ErrChangeFileTooLarge, nil
	}
	return content, nil, err
}

// isPlainName keeps a name from a teammate's tree from leading out of the outbox, or acting as a git pathspec.
func isPlainName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789._-/"
	if strings.Contains(name, "/.") || strings.Contains(name, "//") {
		return false
	}
	return strings.Trim(strings.ToLower(name), allowed) == ""
}

func (r *refresher) replaceEvents(loaded *loadedFile) {
	path := string(loaded.path)
	record := r.files[loaded.path]
	for _, id := range record.tasks {
		r.cache.remove(eventsBucket, string(id)+path)
		r.dirty[id] = true
	}
	for id, packed := range loaded.byTask {
		r.cache.put(eventsBucket, string(id)+path, packed)
		r.dirty[id] = true
	}
	if loaded.problem != nil {
		r.cache.put(problemsBucket, path, []byte(loaded.problem.Error()))
	} else {
		r.cache.remove(problemsBucket, path)
	}
	record.folded = record.winner()
	record.tasks = slices.Collect(maps.Keys(loaded.byTask))
	record.events = loaded.events
	record.purged = loaded.purged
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
		key := schema.TaskID(strings.Clone(string(id))) // the id itself would keep the whole file in memory
		byTask[key] = slices.Clone(scratch)
	}
	return byTask
}
