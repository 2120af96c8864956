package checkstate

import (
	"context"
	"os"
	"strings"
	"sync"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Service says how tasks' checks stand.
type Service struct {
	Store
	Repo   *repo.Repo
	Layout *layout.State
}

// Tasks returns the tasks of which anything is stored.
func (s Store) Tasks() map[schema.TaskID]bool {
	files, _ := os.ReadDir(s.Home.Checks().States()) // there is no folder before the first
	tasks := map[schema.TaskID]bool{}
	for _, file := range files {
		name, _, _ := strings.Cut(file.Name(), ".")
		if id := schema.TaskID(name); id.Valid() {
			tasks[id] = true
		}
	}
	return tasks
}

// Reader describes the checks of any number of tasks, and reads what they share only once.
// Several goroutines may use it, while nothing else uses the project.
type Reader struct {
	service  *Service
	memory   *Memory
	checks   func() ([]schema.Check, error)
	stored   func() map[schema.TaskID]bool
	usingGit sync.Mutex
}

// Reader returns a Reader for one reading of the board.
func (s *Service) Reader() *Reader { return s.ReaderWith(nil) }

// ReaderWith is Reader for a front end that has a Memory.
func (s *Service) ReaderWith(memory *Memory) *Reader {
	return &Reader{
		service: s, memory: memory, checks: sync.OnceValues(s.Layout.Checks), stored: sync.OnceValue(s.Tasks),
	}
}

// MayHaveFailed reports whether a task has a failure on record. It looks at none of the task's files.
func (r *Reader) MayHaveFailed(task schema.TaskID) bool {
	if !r.Stores(task) {
		return false
	}
	saved, _, _ := r.service.read(task) // a damaged record is no failure
	hasFailed := func(run *Run) bool { return run != nil && !run.Results.Passed() }
	return hasFailed(saved.Alone) || hasFailed(saved.Merged)
}

// Stores reports whether anything is stored of a task.
func (r *Reader) Stores(task schema.TaskID) bool { return r.stored()[task] }

// Describe says how a task's checks stand. What it cannot find out makes a result stale, and is said in the Detail.
func (r *Reader) Describe(ctx context.Context, task schema.TaskID, code Code) *view.Checks {
	described := &view.Checks{State: view.ChecksUnchecked, Results: view.CheckResults{}}
	checks, err := r.checks()
	switch {
	case err != nil:
		described.State = view.ChecksUnapproved
		described.Detail = schema.OneLine(err.Error())
	case len(checks) == 0:
		described.State = view.ChecksNone
		described.Detail = "the board has no checks"
	case r.Stores(task):
		r.addResults(ctx, described, task, code, checks)
	default:
		described.Detail = notRun
	}
	return described
}

const notRun = "they have not run in this clone"

func (r *Reader) addResults(
	ctx context.Context, described *view.Checks, task schema.TaskID, code Code, checks []schema.Check,
) {
	// Progress is read first, since a run that ends saves its results before it stops showing.
	if progress := r.service.progress(task); progress != "" {
		described.State = view.ChecksRunning
		described.Detail = progress
		return
	}
	saved, found, err := r.service.read(task)
	if err != nil {
		described.Detail = schema.OneLine(err.Error())
		return
	}
	if !found {
		described.Detail = notRun
		return
	}
	run := saved.deciding(checks)
	*described = run.Describe()
	makeStale := func(reason string) {
		described.State = view.ChecksStale
		described.Detail = schema.OneLine(reason)
	}
	switch {
	case described.Is(view.ChecksStale):
		return
	case !run.isOf(checks):
		makeStale("the board's checks have changed since they ran")
		return
	case !code.Exists():
		makeStale("the code that was checked is no longer in this clone")
		return
	}
	reason, err := r.staleness(ctx, task, saved.Tree, code)
	if err == nil && reason == "" && code.Dir == "" && described.Is(view.ChecksPassed) {
		reason, err = r.leftOut(task)
	}
	if err != nil {
		reason = "the code cannot be compared with what was checked: " + err.Error()
	}
	if reason != "" {
		makeStale(reason)
	}
}

// leftOut says what a pass of the commits alone does not cover, for a task that has no worktree.
func (r *Reader) leftOut(task schema.TaskID) (string, error) {
	r.usingGit.Lock()
	defer r.usingGit.Unlock()
	rescue, err := worktrees.CurrentRescue(r.service.Repo, task)
	if rescue == "" {
		return "", err
	}
	return "its uncommitted files, which are saved in " + string(rescue) + ", were not checked", err
}
