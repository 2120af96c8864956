package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"testing"

	"kangentic/schema"
)

// receive returns the error in a line that a supervisor wrote.
func receive(t *testing.T, line []byte) error {
	t.Helper()
	answer, err := readReply(json.NewDecoder(bytes.NewReader(line)))
	if err != nil {
		t.Fatal(err)
	}
	return answer.err()
}

func encodeFinal(t *testing.T, failure error) []byte {
	t.Helper()
	line, err := json.Marshal(finalReply(reply{}, failure))
	if err != nil {
		t.Fatal(err)
	}
	return line
}

func TestAnErrorKeepsItsKindAndActionsAcrossAConnection(t *testing.T) {
	wait := schema.OpWait.On("k3f9").With("state", "running")
	cannotRun := &fs.PathError{Op: "fork/exec", Path: "agent", Err: fs.ErrPermission}
	for _, c := range []struct {
		err  error
		kind schema.NoticeKind
		next []schema.Action
	}{
		{schema.Conflict.Errorf("", "queued; use %s", wait), schema.ErrorConflict, []schema.Action{wait}},
		{schema.Outdated.Errorf("", "too new"), schema.ErrorOutdated, nil},
		{fmt.Errorf("start: %w", cannotRun), schema.ErrorConflict, nil},
	} {
		got := schema.NoticeOf(receive(t, encodeFinal(t, c.err)))
		if got.Text != c.err.Error() || got.Kind != c.kind || !reflect.DeepEqual(got.Next, c.next) {
			t.Errorf("%v arrived as %#v", c.err, got)
		}
	}
}

func TestSentinelsAreSharedWithOlderBuilds(t *testing.T) {
	for code, sentinel := range map[string]error{
		"a session is already running": ErrLive,
		"no session is running":        ErrNotLive,
		"no more sessions may run":     ErrFull,
		"the message was not sent":     errWithdrawn,
	} {
		older := fmt.Appendf(nil, `{"final":true,"error":"some words","cause":%q}`, code)
		if err := receive(t, older); !errors.Is(err, sentinel) || schema.KindOf(err) != schema.ErrorConflict {
			t.Errorf("%s arrived as %#v", older, err)
		}

		var asOlderBuildsRead struct{ Error, Cause string }
		if err := json.Unmarshal(encodeFinal(t, fmt.Errorf("task: %w", sentinel)), &asOlderBuildsRead); err != nil {
			t.Fatal(err)
		}
		if asOlderBuildsRead.Cause != code || asOlderBuildsRead.Error == "" {
			t.Errorf("%v was sent as %+v", sentinel, asOlderBuildsRead)
		}
	}
}
