package land

import (
	"fmt"

	"kangentic/hooks/internal/view"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Progress is a step of one task's landing.
type Progress struct {
	Subject
	Base schema.Branch
	Step Step
	// Check is set for the step Checking.
	Check view.CheckProgress
}

// Step is a part of a landing that may take long.
type Step = worktrees.LandStep

// These are the steps that are not git's.
const (
	Waiting  Step = "waiting"
	Checking Step = "checking"
	Mending  Step = "mending"
)

// Text says what begins now. It is empty for the end of a check.
func (p Progress) Text() string {
	switch p.Step {
	case Waiting:
		return fmt.Sprintf("waiting for another landing on %s", p.Base)
	case worktrees.LandPreparing:
		return fmt.Sprintf("preparing the result on %s", p.Base)
	case worktrees.LandHooks:
		return "running git's hooks"
	case Checking:
		if p.Check.Result != nil {
			return ""
		}
		return fmt.Sprintf("checking %s (%d of %d)", p.Check.Name, p.Check.Number, p.Check.Total)
	case Mending:
		return "waiting for its agent"
	}
	return fmt.Sprintf("%s %s", p.Step, p.Base)
}

// IsWait reports whether the landing is held up by another.
func (p Progress) IsWait() bool { return p.Step == Waiting }

func (r *run) report(progress Progress) {
	if r.options.Progress != nil {
		r.options.Progress(progress)
	}
}
