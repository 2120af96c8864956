package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// refresher brings the cache from one state to the next, reading only what differs.
type refresher struct {
	*view
	old   state
	files map[schema.ChangePath]*fileRecord // those that may have changed
	dirty map[schema.TaskID]bool
	// regained holds retired files that the board branch has taken back.
	regained map[schema.ChangePath]bool
	// announced is the total that Progress has been told of.
	announced int
	readBlob  func(repo.Hash, int64) ([]byte, error)
}

func (v *view) refresh(ctx context.Context) (err error) {
	old := v.cache.state()
	if v.sources, err = v.readSources(old.sources); err != nil {
		return err
	}
	header, err := v.readOutboxHeader()
	if err != nil {
		return err
	}
	if v.journal, err = openJournal(v.dir); err != nil {
		return err
	}
	if v.journal.generation == header.Sealed {
		if err := v.journal.restart(nil); err != nil {
			return err
		}
	}
	if old == (state{
		sources:    v.sources,
		outbox:     header.Generation,
		journal:    v.journal.generation,
		journalEnd: v.journal.end,
	}) {
		return nil
	}

	if err := v.cache.begin(true); err != nil {
		return err
	}
	v.cache.firstBuild = old == state{}
	r := refresher{
		view: v, old: old,
		files: map[schema.ChangePath]*fileRecord{}, dirty: map[schema.TaskID]bool{}, regained: map[schema.ChangePath]bool{},
	}
	defer func() {
		if r.announced > 0 {
			v.Progress(r.announced, r.announced)
		}
	}()
	if err := r.followGit(); err != nil {
		return err
	}
	outboxGeneration, err := r.followOutbox(ctx, header.Generation)
	if err != nil {
		return err
	}
	for _, step := range []func() error{r.loadFiles, r.followJournal, v.cache.flush} {
		if err := step(); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.dirty)) { // in order, a large cache is read from front to back
		v.cache.refold(id)
	}
	v.cache.putState(state{
		sources:    v.sources,
		outbox:     outboxGeneration,
		journal:    v.journal.generation,
		journalEnd: v.journal.end,
	})
	return v.cache.commit()
}

func (r *refresher) touch(path schema.ChangePath) *fileRecord {
	if r.files[path] == nil {
		r.files[path] = r.cache.file(path)
	}
	return r.files[path]
}

func (r *refresher) followGit() error {
	diffs := map[[2]repo.Hash]map[string]repo.Hash{} // a pull usually moves all three sources alike
	for from := range sourceCount {
		trees := [2]repo.Hash{r.old.sources.trees[from], r.sources.trees[from]}
		if diffs[trees] == nil {
			changed, err := r.repo.DiffTrees(trees[0], trees[1])
			if err != nil && trees[0] != "" {
				return fmt.Errorf("%w: %w", errCacheUnusable, err) // gc may have taken the old tree
			} else if err != nil {
				return err
			}
			diffs[trees] = changed
		}
		for name, blob := range diffs[trees] {
			if !strings.HasSuffix(name, ".yaml") || len(name) > maxPathBytes {
				continue
			}
			path := schema.ChangePath(schema.ChangesDir + "/" + name)
			file := r.touch(path)
			file.blobs[from] = blob
			if blob != "" && from != fromHead && file.outbox == retiredFromOutbox {
				r.regained[path] = true
			}
		}
	}
	return nil
}

const maxPathBytes = 4096

// followOutbox reads the outbox's index only if it changed, or if git moved
// while something is unsent or provisionally retired. It returns the outbox's generation.
func (r *refresher) followOutbox(ctx context.Context, current generation) (generation, error) {
	needed := current != r.old.outbox || r.sources.shared != r.old.sources.shared || len(r.regained) > 0
	_, unsettled := r.cache.get(stateBucket, provisionalKey)
	for range r.cache.scan(unsentBucket, "") {
		unsettled = true
		break
	}
	needed = needed || unsettled && r.sources.tips != r.old.sources.tips
	for _, file := range r.files {
		needed = needed || file.unsent(r.sources.shared)
	}
	if !needed {
		return current, nil
	}
	o, err := r.readOutbox()
	if err != nil {
		return "", err
	}
	if err := r.retire(ctx, o); err != nil {
		return "", err
	}
	// Only an unsent file is ever discarded, so these are all that can have left the outbox.
	for key := range r.cache.scan(unsentBucket, "") {
		r.touch(schema.ChangePath(key)).outbox = notInOutbox
	}
	for _, entry := range o.entries {
		standing := keptInOutbox
		if entry.Retired {
			standing = retiredFromOutbox
		}
		if r.peek(entry.Path).outbox != standing || r.sources.shared != r.old.sources.shared {
			r.touch(entry.Path).outbox = standing
		}
	}
	return o.Generation, nil
}

func (r *refresher) peek(path schema.ChangePath) *fileRecord {
	if file := r.files[path]; file != nil {
		return file
	}
	return r.cache.file(path)
}

func (r *refresher) followJournal() error {
	offset := r.old.journalEnd
	if r.old.journal != r.journal.generation || r.journal.end < offset {
		offset = r.journal.start
		for key := range r.cache.scan(journalBucket, "") {
			r.cache.remove(journalBucket, string(key))
			r.cache.remove(eventsBucket, string(key))
			r.dirty[schema.TaskID(key[:schema.TaskIDLength])] = true
		}
		r.cache.remove(problemsBucket, journalName)
	}
	records, err := r.journal.read(offset)
	if err != nil {
		return err
	}
	for _, record := range records {
		events, err := record.events()
		if err != nil {
			r.cache.put(problemsBucket, journalName, []byte(err.Error()))
		}
		for id, packed := range packByTask(events) {
			key := fmt.Sprint(id, journalName, record.offset)
			r.cache.put(journalBucket, key, nil)
			r.cache.put(eventsBucket, key, packed)
			r.dirty[id] = true
		}
	}
	return nil
}

// journalName stands for the journal where the cache otherwise holds a change file's path.
const journalName = "journal"

func (v *view) readProblems() (problems []Problem) {
	for key, cause := range v.cache.scan(problemsBucket, "") {
		problem := Problem{File: string(key), Cause: string(cause)}
		if problem.File == journalName {
			problem.File = v.journal.path
		} else if file := v.cache.file(schema.ChangePath(key)); file.outbox == keptInOutbox && file.folded != outboxCopy {
			problem.Cause += "; this clone has it as first written, in " + v.outboxFile(problem.File)
		}
		problems = append(problems, problem)
	}
	return problems
}
