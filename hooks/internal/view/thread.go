package view

import (
	"fmt"
	"slices"
	"time"

	"kangentic/schema"
)

// Thread is a discussion of some lines of a task's work, placed where those lines are now.
type Thread struct {
	ID      schema.EventID `json:"id"`
	ShortID string         `json:"shortId"`
	Task    schema.TaskID  `json:"task"`
	// Span is where the lines are. For an outdated thread it is the nearest that is left of where they were, and if
	// nothing is, or if the thread is unplaced, it is Original.
	schema.Span
	// Outdated says that the lines have changed or gone.
	Outdated bool `json:"outdated"`
	// Unplaced says that this clone lacks the code, and so cannot tell.
	Unplaced bool `json:"unplaced"`

	// Original, Commit and Quote are as they were when the thread was opened.
	Original schema.Span     `json:"original"`
	Commit   schema.CommitID `json:"commit"`
	Quote    []string        `json:"quote"`

	Resolved bool `json:"resolved"`
	// Resolution is nil while it is open.
	Resolution *schema.Resolution `json:"resolution,omitempty"`
	// Unsent says that it is open, and holds something that the task's agent has not been given in this clone.
	Unsent   bool            `json:"unsent"`
	Comments []ThreadComment `json:"comments"`

	// News lists the events that make it Unsent.
	News []schema.EventID `json:"-"`
}

// ThreadComment is one remark in a thread.
type ThreadComment struct {
	ID     schema.EventID `json:"id"`
	Author string         `json:"author"`
	Text   string         `json:"text"`
	At     time.Time      `json:"at"`
}

// Marks says how the thread stands, in a word or two each.
func (t *Thread) Marks() []string {
	marks := []string{"open"}
	if t.Resolved {
		marks[0] = "resolved"
	}
	if t.Outdated {
		marks = append(marks, "outdated")
	}
	if t.Unplaced {
		marks = append(marks, "code not in this clone")
	}
	if t.Unsent {
		marks = append(marks, "not sent")
	}
	return marks
}

// WasReopened reports whether its reopening is among its News.
func (t *Thread) WasReopened() bool {
	return slices.ContainsFunc(t.News, func(event schema.EventID) bool {
		return !slices.ContainsFunc(t.Comments, func(c ThreadComment) bool { return c.ID == event })
	})
}

// FirstQuotedLine is the number of the quote's first line: the present one, if the lines are still there.
func (t *Thread) FirstQuotedLine() int {
	if t.Outdated {
		return t.Original.Line
	}
	return t.Line
}

// OpenFirst returns the open threads and then the resolved ones, each in their order.
func OpenFirst(threads []Thread) []Thread {
	open := slices.DeleteFunc(slices.Clone(threads), func(t Thread) bool { return t.Resolved })
	resolved := slices.DeleteFunc(slices.Clone(threads), func(t Thread) bool { return !t.Resolved })
	return append(open, resolved...)
}

// CountThreads says how many threads are open, unsent and resolved.
func CountThreads(threads []Thread) string {
	var unsent, resolved int
	for _, thread := range threads {
		if thread.Unsent {
			unsent++
		}
		if thread.Resolved {
			resolved++
		}
	}
	count := fmt.Sprintf("%d open", len(threads)-resolved)
	if unsent > 0 {
		count += fmt.Sprintf(" (%d not sent)", unsent)
	}
	return fmt.Sprintf("%s, %d resolved", count, resolved)
}
