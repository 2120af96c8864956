package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// journalName stands for the journal where the cache otherwise holds a change file's path.
const journalName = "journal"

const maxPathBytes = 4096

// refresh brings the cache up to date. It adds to arrivals what TakeArrivals returns.
func (v *view) refresh(ctx context.Context, arrivals *[]schema.Event) error {
	old := v.cache.state()
	now, err := v.readState(ctx, old)
	if err != nil {
		return err
	}
	if now == old {
		return nil
	}
	purges, err := readPurges(v.home)
	if err != nil {
		return err
	}
	r := &refresher{
		purges:   purges,
		repo:     v.repo,
		home:     v.home,
		cache:    v.cache,
		journal:  v.journal,
		progress: v.options.Progress,
		arrivals: arrivals,
		old:      old,
		now:      now,
		files:    map[schema.ChangePath]*fileRecord{},
		dirty:    map[schema.TaskID]bool{},
		regained: map[schema.ChangePath]bool{},
	}
	return r.run(ctx)
}

// readState finds out where git, the outbox and the journal stand. It sets v.sources and v.journal.
func (v *view) readState(ctx context.Context, old state) (state, error) {
	var err error
	v.sources, err = v.readSources(old.sources)
	if err != nil {
		return state{}, err
	}
	indexFile, err := v.checkOutbox(ctx, old)
	if err != nil {
		return state{}, err
	}
	header, err := readOutboxHeader(v.home)
	if err != nil {
		return state{}, err
	}
	v.journal, err = openJournal(v.home)
	if err != nil {
		return state{}, err
	}
	if v.journal.generation == header.Sealed {
		if err := v.journal.restart(nil); err != nil {
			return state{}, err
		}
	}
	return state{
		sources:    v.sources,
		outbox:     header.Generation,
		journal:    v.journal.generation,
		journalEnd: v.journal.end,
		indexFile:  indexFile,
	}, nil
}

func (v *view) readProblems() []Problem {
	var problems []Problem
	for key, cause := range v.cache.scan(problemsBucket, "") {
		path := string(key)
		if path == journalName {
			problems = append(problems, Problem{File: v.journal.path, Cause: string(cause)})
			continue
		}
		problem := Problem{File: path, Cause: string(cause)}
		file := v.cache.fileRecord(schema.ChangePath(path))
		if file.outbox == keptInOutbox && file.folded != outboxCopy {
			problem.Cause += "; this clone has it as first written, in " + v.home.OutboxFile(path)
		}
		problems = append(problems, problem)
	}
	return problems
}

// refresher brings the cache from one state to the next, reading only what differs.
type refresher struct {
	repo     *repo.Repo
	home     home.Board
	cache    *cache
	journal  *journal
	progress func(done, total int)
	arrivals *[]schema.Event
	purges   *purges

	old, now state
	// files holds the records of the change files that may have changed.
	files map[schema.ChangePath]*fileRecord
	// dirty holds the tasks that must be folded again.
	dirty map[schema.TaskID]bool
	// regained holds retired files that the board branch has taken back.
	regained map[schema.ChangePath]bool
	// announced is the total that progress has been told of.
	announced int
}

func (r *refresher) isFirstBuild() bool { return r.old == state{} }

func (r *refresher) run(ctx context.Context) error {
	if err := r.cache.begin(true); err != nil {
		return err
	}
	r.cache.firstBuild = r.isFirstBuild()
	defer r.endProgress()
	if err := r.followGit(); err != nil {
		return err
	}
	if err := r.followOutbox(ctx); err != nil {
		return err
	}
	if err := r.loadFiles(); err != nil {
		return err
	}
	if err := r.learnPurges(); err != nil {
		return err
	}
	if err := r.followJournal(); err != nil {
		return err
	}
	if err := r.cache.flush(); err != nil { // refold reads the events back
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(r.dirty)) { // in order, a large cache is read from front to back
		r.cache.refold(id)
	}
	r.cache.putState(r.now)
	return r.cache.commit()
}

func (r *refresher) endProgress() {
	if r.announced > 0 {
		r.progress(r.announced, r.announced)
	}
}

// touch returns a file's record for changing. loadFiles stores it.
func (r *refresher) touch(path schema.ChangePath) *fileRecord {
	if r.files[path] == nil {
		r.files[path] = r.cache.fileRecord(path)
	}
	return r.files[path]
}

// peek returns a file's record for reading.
func (r *refresher) peek(path schema.ChangePath) *fileRecord {
	if file := r.files[path]; file != nil {
		return file
	}
	return r.cache.fileRecord(path)
}

// followGit notes which change files each source has gained, lost or changed.
func (r *refresher) followGit() error {
	type treePair struct{ before, after repo.Hash }
	diffs := map[treePair]map[string]repo.Hash{} // a pull usually moves all three sources alike
	for from := range sourceCount {
		trees := treePair{before: r.old.sources.trees[from], after: r.now.sources.trees[from]}
		if diffs[trees] == nil {
			changed, err := r.repo.DiffTrees(trees.before, trees.after)
			if err != nil && trees.before != "" {
				return r.cache.damaged(err) // gc may have taken the old tree
			}
			if err != nil {
				return err
			}
			diffs[trees] = changed
		}
		for name, blob := range diffs[trees] {
			r.noteBlob(from, name, blob)
		}
	}
	return nil
}

// noteBlob records a source's copy of a file in the changes folder. blob is empty if the file has gone.
func (r *refresher) noteBlob(from source, name string, blob repo.Hash) {
	if !strings.HasSuffix(name, ".yaml") || len(name) > maxPathBytes {
		return
	}
	path := schema.ChangePath(r.home.ChangesDir() + "/" + name)
	file := r.touch(path)
	file.blobs[from] = blob
	if blob != "" && from != fromHead && file.outbox == retiredFromOutbox {
		r.regained[path] = true
	}
}

// followOutbox notes which change files the outbox has gained, lost or retired.
func (r *refresher) followOutbox(ctx context.Context) error {
	if !r.needsOutbox() {
		return nil
	}
	o, err := readOutbox(r.home)
	if err != nil {
		return err
	}
	if err := r.retire(ctx, o); err != nil {
		return err
	}
	r.now.outbox = o.header.Generation // retire may have saved it

	// Only an unsent file is ever discarded, so these are all that can have left the outbox.
	for key := range r.cache.scan(unsentBucket, "") {
		r.touch(schema.ChangePath(key)).outbox = notInOutbox
	}
	sharedChanged := r.now.sources.shared != r.old.sources.shared
	for _, entry := range o.entries {
		status := keptInOutbox
		if entry.Retired {
			status = retiredFromOutbox
		}
		if r.peek(entry.Path).outbox != status || sharedChanged {
			r.touch(entry.Path).outbox = status
		}
	}
	return nil
}

// needsOutbox spares most refreshes from reading the outbox's index. They read it only if it has changed, or if git
// has moved while something is unsent or provisionally retired.
func (r *refresher) needsOutbox() bool {
	shared := r.now.sources.shared
	if r.now.outbox != r.old.outbox || shared != r.old.sources.shared || len(r.regained) > 0 {
		return true
	}
	for _, file := range r.files {
		if file.unsent(shared) {
			return true
		}
	}
	if r.now.sources.tips == r.old.sources.tips {
		return false
	}
	_, provisional := r.cache.get(stateBucket, provisionalKey)
	return provisional || !r.cache.isEmpty(unsentBucket)
}

// followJournal reads the journal's new records, or all of them if it has been rewritten.
func (r *refresher) followJournal() error {
	offset := r.old.journalEnd
	if r.old.journal != r.journal.generation || r.journal.end < offset {
		offset = r.journal.start
		for _, id := range r.cache.forgetJournal() {
			r.dirty[id] = true
		}
	}
	records, err := r.journal.read(offset)
	if err != nil {
		return err
	}
	r.now.journalEnd = r.journal.end // read may have cut off a torn record
	for _, record := range records {
		events, err := record.events()
		if err != nil {
			r.cache.put(problemsBucket, journalName, []byte(err.Error()))
		}
		for id, packed := range packByTask(events) {
			key := fmt.Sprintf("%s%s%d", id, journalName, record.offset)
			r.cache.put(journalBucket, key, nil)
			r.cache.put(eventsBucket, key, packed)
			r.dirty[id] = true
		}
	}
	return nil
}
