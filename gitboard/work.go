package gitboard

import (
	"cmp"
	"slices"
	"time"

	"kangentic/schema"
)

// WorkRecord is what the board says of the work on a task's branch. Each clone checks it against its own git.
type WorkRecord struct {
	Seen      Sighting
	Landing   Landing
	Inherited Inherited
}

// Inherited is the work of the task that another was built on, once it has landed: its tip, and the commit of the base
// that holds it.
type Inherited struct{ Tip, Commit schema.CommitID }

// Witness is who recorded a fact, in which clone, and when.
type Witness struct {
	By    schema.Person
	Clone schema.CloneID
	At    time.Time
}

// Sighting is where a task's branch stood, for the clones that lack the branch.
type Sighting struct {
	Witness
	// Tip is empty if the witness lacked the branch too.
	Tip schema.CommitID
	// Fork is the commit of the base that the work builds on.
	Fork  schema.CommitID
	Patch schema.PatchID
}

// Exists is false for a task that an older build moved to Done.
func (s Sighting) Exists() bool { return !s.At.IsZero() }

// IsEmpty reports whether the branch had no work of its own.
func (s Sighting) IsEmpty() bool { return s.Tip != "" && s.Tip == s.Fork }

// Landing says that a base holds a task's work up to Tip. If it is Denied, a person has said that it does not.
type Landing struct {
	Witness
	Base schema.Branch
	// Commit is the commit of the base that holds the work.
	Commit schema.CommitID
	// Tip is empty if the witness lacked the branch.
	Tip    schema.CommitID
	How    schema.LandedBy
	Denied bool
}

// HasWork reports whether a card has a branch, or has landed without one.
func (c *Card) HasWork() bool { return c.Branch != "" || c.Work.Landing.Commit != "" }

// IsOnBranches reports whether git has anything to say of a card: it has work, or a base of its own.
func (c *Card) IsOnBranches() bool { return c.HasWork() || c.Base != "" }

func witnessOf(e *schema.Event) Witness { return Witness{By: e.By, Clone: e.Clone, At: e.At} }

func sightingOf(e *schema.Event) Sighting {
	return Sighting{Witness: witnessOf(e), Tip: e.Tip, Fork: e.Commit, Patch: e.Patch}
}

func (f *folder) bind(e *schema.Event) {
	sameBranch := e.Branch != "" && e.Branch == f.Branch
	renamed := e.Branch != "" && e.Was != "" && e.Was == f.Branch
	if !sameBranch && !renamed {
		f.Work = WorkRecord{}
	}
	// Whoever only changes the base need not have the branch.
	if !sameBranch {
		f.StartedBy = e.By
		f.StartedIn = e.Clone
	}
	if e.Tip != "" {
		f.Work.Inherited = Inherited{Tip: e.Tip, Commit: e.Commit}
	}
	f.Branch = e.Branch
	f.Base = e.Base
}

// defaultBase is the value of a branched event that takes a task's own base away.
const defaultBase = "default"

// choosesBase tells a branched event that changes only the base from one that follows the worktree.
func choosesBase(e *schema.Event) bool {
	return e.Branch == e.Was && (e.Base != "" || e.Value == defaultBase)
}

// applyWork passes over an event about a branch that the task has left meanwhile.
func (f *folder) applyWork(e *schema.Event) {
	if e.Branch != f.Branch {
		return
	}
	switch e.Kind {
	case schema.BranchSeen:
		f.Work.Seen = sightingOf(e)
	case schema.Landed:
		f.Work.Landing = Landing{Witness: witnessOf(e), Base: e.Base, Commit: e.Commit, Tip: e.Tip, How: e.How}
		if e.Commit != "" && f.Work.Seen.Tip != e.Tip {
			f.Work.Seen = Sighting{}
		}
	case schema.Unlanded:
		f.Work.Landing = Landing{Witness: witnessOf(e), Tip: e.Tip, Denied: true}
	}
}

// moveWork takes the sighting that a move to Done has. After any other move the branch may go on, so the old one
// is dropped, unless it says that a landing is out of date.
func (f *folder) moveWork(e *schema.Event) {
	switch {
	case e.Branch != "" && e.Branch == f.Branch:
		f.Work.Seen = sightingOf(e)
	case f.Work.Landing.Commit == "":
		f.Work.Seen = Sighting{}
	}
}

// RenameBranch records that a task's work goes on under another name.
func (d *Draft) RenameBranch(id schema.TaskID, name schema.Branch) error {
	task := d.Current(id)
	if task.Branch == name {
		return nil
	}
	return d.emit(schema.Event{Kind: schema.Branched, Task: id, Branch: name, Base: task.Base, Was: task.Branch})
}

// SetBase gives a task another base. inherited is for Card.Work, and may be empty.
func (d *Draft) SetBase(id schema.TaskID, base schema.Branch, inherited Inherited) error {
	task := d.Current(id)
	if task.Base == base {
		return nil
	}
	if base != "" && base == task.Branch {
		return schema.Invalid.Errorf("base", "%s is the task's own branch; name the branch that it is to be merged into", base)
	}
	e := schema.Event{Kind: schema.Branched, Task: id, Branch: task.Branch, Base: base, Was: task.Branch}
	e.Tip = inherited.Tip
	e.Commit = inherited.Commit
	if base == "" {
		e.Value = defaultBase
	}
	return d.emit(e)
}

// ReleaseBranch records that a task's branch is gone. The task keeps a base that was chosen for it.
func (d *Draft) ReleaseBranch(id schema.TaskID) error {
	task := d.Current(id)
	if !slices.ContainsFunc(task.Events, func(e schema.Event) bool { return e.Kind == schema.Branched && choosesBase(&e) }) {
		return d.Bind(id, "", "")
	}
	return d.emit(schema.Event{Kind: schema.Branched, Task: id, Base: task.Base, Was: task.Branch})
}

// SeeBranch records where a task's branch stands, unless the card says so already. It ignores the witness in seen.
func (d *Draft) SeeBranch(id schema.TaskID, seen Sighting) error {
	task := d.Current(id)
	if known := task.Work.Seen; known.Exists() && known.Tip == seen.Tip {
		return nil
	}
	return d.emit(schema.Event{
		Kind: schema.BranchSeen, Task: id, Branch: task.Branch, Tip: seen.Tip, Commit: seen.Fork, Patch: seen.Patch,
	})
}

// SeeBranchInMove is SeeBranch as a part of the task's move, if the draft has one.
func (d *Draft) SeeBranchInMove(id schema.TaskID, seen Sighting) error {
	task := d.Current(id)
	for i := range slices.Backward(d.events) {
		move := &d.events[i]
		if move.Kind != schema.Moved || move.Task != id {
			continue
		}
		move.Branch = task.Branch
		move.Tip = seen.Tip
		move.Commit = seen.Fork
		move.Patch = seen.Patch
		others := filter(task.Events, func(e schema.Event) bool { return e.ID != move.ID })
		d.changed[id] = Fold(append(others, *move))
		return move.Check()
	}
	return nil
}

// SetLanding records a landing or its denial, or with the zero Landing takes either back. It ignores the witness.
func (d *Draft) SetLanding(id schema.TaskID, landing Landing) error {
	task := d.Current(id)
	landing.Witness = task.Work.Landing.Witness
	if landing == task.Work.Landing {
		return nil
	}
	if landing.Denied {
		return d.emit(schema.Event{Kind: schema.Unlanded, Task: id, Branch: task.Branch, Tip: landing.Tip})
	}
	return d.emit(schema.Event{
		Kind: schema.Landed, Task: id, Branch: task.Branch, Base: landing.Base,
		How: landing.How, Commit: landing.Commit, Tip: landing.Tip,
	})
}

// EverLandedWith reports whether a task has ever been recorded as landed with a commit.
func (t *Task) EverLandedWith(commit schema.CommitID) bool {
	return slices.ContainsFunc(t.Events, func(e schema.Event) bool { return e.Kind == schema.Landed && e.Commit == commit })
}

func describeBinding(e *schema.Event) string {
	switch {
	case e.Was != "" && e.Branch == "":
		return "branch released"
	case e.Was != "" && e.Was != e.Branch:
		return "branch renamed to " + string(e.Branch)
	case e.Was != "", e.Value == defaultBase:
		return "base changed to " + cmp.Or(string(e.Base), "the default")
	case e.Branch != "":
		return "started on branch " + string(e.Branch)
	case e.Base != "":
		return "is to start from " + string(e.Base)
	}
	return "branch released"
}

func describeWorkEvent(e *schema.Event) string {
	switch {
	case e.Kind == schema.Landed && e.Commit == "":
		return "no longer declared landed or not"
	case e.Kind == schema.Landed && e.How == schema.ByWord:
		return "declared landed in " + string(e.Base)
	case e.Kind == schema.Landed:
		return "landed in " + string(e.Base) + " with commit " + e.Commit.Short()
	case e.Kind == schema.Unlanded:
		return "declared not landed"
	case e.Tip == "":
		return "its branch was not in this clone"
	case e.Tip == e.Commit:
		return "its branch has no work of its own"
	}
	return "its branch stands at " + e.Tip.Short()
}
