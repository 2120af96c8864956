package checkstate

import (
	"maps"
	"slices"
	"sync"
	"time"

	"kangentic/hooks/internal/codetree"
	"kangentic/schema"
)

// Memory spares a front end that stays open from looking at every file each time that it reads the board. What it has
// found stands until Recheck finds otherwise, so its owner must keep calling that. Nothing that decides what becomes
// of a card may use one. A nil Memory remembers nothing.
type Memory struct {
	mutex sync.Mutex
	tasks map[schema.TaskID]*memo
}

// memo is the last finding about one worktree.
type memo struct {
	finding finding
	// at is when the files were last looked at.
	at time.Time
	// used is true if a Reader has asked for it since the last Sweep.
	used bool
}

// NewMemory returns an empty one.
func NewMemory() *Memory { return &Memory{tasks: map[schema.TaskID]*memo{}} }

func (m *Memory) recall(task schema.TaskID, checked codetree.ID, code Code) (finding, bool) {
	if m == nil {
		return finding{}, false
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	known := m.tasks[task]
	if known == nil || !known.finding.isOf(checked, code) || known.finding.Stamp == (codetree.Stamp{}) {
		return finding{}, false
	}
	known.used = true
	return known.finding, true
}

func (m *Memory) keep(task schema.TaskID, found finding, at time.Time) {
	if m == nil || found.Code.Dir == "" {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.tasks[task] = &memo{finding: found, at: at, used: true}
}

// ForgetBefore has a task's files looked at again, unless they have been since then.
func (m *Memory) ForgetBefore(task schema.TaskID, then time.Time) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if known := m.tasks[task]; known != nil && known.at.Before(then) {
		delete(m.tasks, task)
	}
}

// Sweep forgets the tasks that no Reader has asked about since the last Sweep. No Reader may be at work.
func (m *Memory) Sweep() {
	maps.DeleteFunc(m.tasks, func(_ schema.TaskID, known *memo) bool { return !known.used })
	for _, known := range m.tasks {
		known.used = false
	}
}

// IsEmpty reports whether there is nothing to Recheck. No Reader may be at work.
func (m *Memory) IsEmpty() bool { return len(m.tasks) == 0 }

// Recheck looks at the worktrees that have waited longest, until the time is used up. It reports whether one may have
// changed, and forgets that. No Reader may be at work.
func (m *Memory) Recheck(store Store, limit time.Duration) (changed bool) {
	byAge := func(a, b schema.TaskID) int { return m.tasks[a].at.Compare(m.tasks[b].at) }
	began := time.Now()
	for _, task := range slices.SortedFunc(maps.Keys(m.tasks), byAge) {
		known := m.tasks[task]
		known.at = time.Now()
		// Another process may have seen a change first, and saved a comparison that holds.
		if last := store.lastComparison(task); last.Finding != known.finding || !last.holds() {
			delete(m.tasks, task)
			changed = true
		}
		if time.Since(began) > limit {
			break
		}
	}
	return changed
}
