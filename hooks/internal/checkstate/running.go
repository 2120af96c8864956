package checkstate

import (
	"context"
	"fmt"
	"os"
	"time"

	"kangentic/gitboard/private"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

const starting = "they are about to run"

// Lock makes the runs of a task's checks take turns, and shows them as running until unlock is called.
// It calls waiting once if it has to wait for long.
func (s Store) Lock(ctx context.Context, task schema.TaskID, waiting func()) (unlock func(), err error) {
	const triesInSilence = 5 // a reader holds the lock for a moment
	retry := time.NewTicker(50 * time.Millisecond)
	defer retry.Stop()
	for tries := 0; ; tries++ {
		release, locked, err := private.TryLock(s.Home.Checks().Lock(task))
		if err != nil {
			return nil, err
		}
		if locked {
			_ = private.Write(s.Home.Checks().Progress(task), []byte(starting)) // as in ShowProgress
			return func() {
				_ = os.Remove(s.Home.Checks().Progress(task)) // the next reader removes one that stays
				release()
			}, nil
		}
		if tries == triesInSilence {
			waiting()
		}
		select {
		case <-retry.C:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// ShowProgress tells other processes which check is running. That is a courtesy, and so it cannot fail.
// The caller holds the task's Lock.
func (s Store) ShowProgress(task schema.TaskID, step view.CheckProgress) {
	if step.Result != nil {
		return
	}
	text := fmt.Sprintf("%s is running (%d of %d)", step.Name, step.Number, step.Total)
	_ = private.Write(s.Home.Checks().Progress(task), []byte(text))
}

// progress is empty unless a living process runs the task's checks.
func (s Store) progress(task schema.TaskID) string {
	text, _ := private.Read(s.Home.Checks().Progress(task))
	if len(text) == 0 {
		return ""
	}
	unlock, abandoned, _ := private.TryLock(s.Home.Checks().Lock(task))
	if !abandoned {
		return string(text)
	}
	_ = os.Remove(s.Home.Checks().Progress(task))
	unlock()
	return ""
}

// IsRunning reports whether a living process runs a task's checks.
func (s Store) IsRunning(task schema.TaskID) bool { return s.progress(task) != "" }

// LastRun is when the task's own code was last checked, or the zero time.
func (s Store) LastRun(task schema.TaskID) time.Time {
	saved, _, _ := s.read(task) // a damaged record is replaced by the next run
	if saved.Alone == nil {
		return time.Time{}
	}
	return saved.Alone.At
}
