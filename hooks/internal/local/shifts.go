package local

import (
	"os"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Shift is what a move that is under way does to a card's agent. Meanwhile its session's state would mislead.
type Shift string

// A live board shows these words on the card.
const (
	Preparing      Shift = "preparing"
	Restoring      Shift = "restoring"
	SwitchingAgent Shift = "switching agent"
	SwitchingModel Shift = "switching model"
	NewSession     Shift = "new session"
	NewSettings    Shift = "new settings"
)

// Shifts shows the moves that are under way to other processes.
type Shifts struct{ Home home.Board }

// Show shows a task's shift until done is called. That is a courtesy, and so it cannot fail.
func (s Shifts) Show(id schema.TaskID, shift Shift) (done func()) {
	if shift == "" {
		return func() {}
	}
	path := s.Home.Shift(id)
	unlock, err := private.Share(path) // the lock tells this file from one that a killed command left
	if err != nil {
		return func() {}
	}
	_ = os.WriteFile(path, []byte(shift), 0o600)
	return func() {
		_ = os.Remove(path)
		unlock()
	}
}

// All returns the shifts of the moves that are under way.
func (s Shifts) All() map[schema.TaskID]Shift {
	files, _ := os.ReadDir(s.Home.Shifts()) // there is no folder before the first
	shifts := map[schema.TaskID]Shift{}
	for _, file := range files {
		id := schema.TaskID(file.Name())
		path := s.Home.Shift(id)
		shift, _ := private.Read(path)
		if len(shift) == 0 {
			continue
		}
		unlock, abandoned, _ := private.TryLock(path)
		if abandoned {
			unlock()
			continue
		}
		shifts[id] = Shift(shift)
	}
	return shifts
}
