package schema

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"testing"
)

func TestEveryErrorHasAKind(t *testing.T) {
	diskFull := &fs.PathError{Op: "write", Path: "journal", Err: errors.New("no space")}
	for want, errs := range map[NoticeKind][]error{
		ErrorUnknown:     {Unknown.Errorf("task", "none"), Errorf("move: %w", Unknown.Errorf("task", "none"))},
		ErrorInvalid:     {Invalid.Errorf("attach", "cannot read: %w", diskFull)},
		ErrorConflict:    {errors.New("full"), Conflict.Errorf("", "full")},
		ErrorUnapproved:  {Unapproved.Errorf("", "waits")},
		ErrorOutdated:    {fmt.Errorf("read: %w", Outdated.Errorf("", "format 2"))},
		ErrorFailed:      {diskFull, Conflict.Errorf("", "save: %w", diskFull)},
		ErrorInterrupted: {fmt.Errorf("git: %w", context.Canceled)},
	} {
		for _, err := range errs {
			if got := KindOf(err); got != want {
				t.Errorf("%q is of the kind %s, want %s", err, got, want)
			}
		}
	}
}

func TestActionsSurviveWrapping(t *testing.T) {
	spawn := OpSpawn.On("w1v9").With("fresh", "")
	apply := OpApply.Action()
	inner := Conflict.Errorf("", "no session; %s starts one", spawn)
	err := fmt.Errorf("send: %w", errors.Join(inner, Errorf("run %s, not %s", apply, spawn)))

	for _, notice := range []Notice{NoticeOf(err), AboutSession.Warnf("%v", err)} {
		if want := []Action{spawn, apply}; !reflect.DeepEqual(notice.Next, want) {
			t.Errorf("the actions are %v, want %v", notice.Next, want)
		}
		got := notice.Worded(func(action Action) string { return "<" + string(action.Op) + ">" })
		if want := "send: no session; <spawn> starts one\nrun <apply>, not <spawn>"; got != want {
			t.Errorf("it is worded as %q, want %q", got, want)
		}
	}
	got, want := WarningOf(inner).String(), "warning: no session; `kangentic spawn w1v9 --fresh` starts one"
	if got != want {
		t.Errorf("it reads %q, want %q", got, want)
	}
}
