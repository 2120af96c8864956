package automation

import (
	"errors"
	"io/fs"
	"os"
	"testing"
	"time"

	"kangentic/gitboard/home"
	"kangentic/schema"
)

func TestAFloodOfMessagesIsRefusedUntilItsWindowHasPassed(t *testing.T) {
	log := OpenMessageLog(home.Clone{GitDir: t.TempDir()}.Board(), "task")
	start := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	expect := func(want Delivery, from schema.Actor, after time.Duration) {
		t.Helper()
		got, err := log.Admit(Message{Task: "task", From: Sender{Actor: from}}, start.Add(after))
		if err != nil || got.Status != want {
			t.Fatalf("from the %s after %s: got %s and %v, want %s", from, after, got.Status, err, want)
		}
	}

	for range floodCount {
		expect(Queued, schema.ActorAgent, 0)
	}
	expect(Refused, schema.ActorAgent, floodWindow-time.Second)
	expect(Queued, schema.ActorPerson, floodWindow-time.Second)
	expect(Queued, schema.ActorAgent, floodWindow)
}

func TestARunThatCannotBeLoggedLeavesNoLock(t *testing.T) {
	board := home.Clone{GitDir: t.TempDir()}.Board()
	if err := os.MkdirAll(board.RunLog(), 0o700); err != nil { // a folder cannot be appended to
		t.Fatal(err)
	}
	if _, err := OpenRunLog(board).Begin(Run{ID: "run", Task: "task"}); err == nil {
		t.Fatal("the run began")
	}
	if _, err := os.Stat(board.RunLock("run")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("its lock is still there: %v", err)
	}
}
