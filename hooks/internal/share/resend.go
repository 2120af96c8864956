package share

import (
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/store"
	"kangentic/hooks/internal/notify"
	"kangentic/schema"
)

// ResendWarning warns of changes that a force-push dropped, before a sync sends them again.
type ResendWarning struct {
	Notices notify.Sink
	// Then may refuse. It is nil where nobody can be asked.
	Then store.ResendGuard
}

// AllowResend implements store.ResendGuard.
func (w ResendWarning) AllowResend(dropped store.Dropped) error {
	w.Notices.Warnf("a force-push dropped %s from %s, and this sync is about to send that again: %s. "+
		"If it was dropped for a secret, revoke that and run %s.",
		gitboard.Count(dropped.Events, "change"), dropped.Target, nameTasks(dropped.Tasks), schema.OpPurge.Of("TASK"))
	if w.Then == nil {
		return nil
	}
	return w.Then.AllowResend(dropped)
}

func nameTasks(tasks []store.NamedTask) string {
	const mostNamed = 10
	var names []string
	for _, task := range tasks[:min(len(tasks), mostNamed)] {
		names = append(names, fmt.Sprintf("%s %q", task.ID, gitboard.Excerpt(task.Title)))
	}
	if more := len(tasks) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
