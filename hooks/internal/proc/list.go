package proc

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// List returns a task's background processes.
// With no name it returns those that are live, or whose task has a worktree.
func (s *Service) List(ctx context.Context, task string) ([]Process, error) {
	if task != "" {
		return s.ofNamedTask(ctx, task)
	}
	ids, err := s.Worktrees.Tasks()
	if err != nil {
		return nil, err
	}
	all, err := s.ofTasks(ctx, ids...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(process Process) bool {
		_, hasWorktree, _ := s.Worktrees.Lookup(process.Task)
		return !hasWorktree && !process.State.live()
	}), nil
}

func (s *Service) ofNamedTask(ctx context.Context, task string) ([]Process, error) {
	id, err := s.Cards.FormerTask(ctx, task)
	if err != nil {
		return nil, err
	}
	return s.ofTasks(ctx, id)
}

func (s *Service) ofTasks(ctx context.Context, ids ...schema.TaskID) ([]Process, error) {
	processes := []Process{}
	names := s.names()
	for _, id := range ids {
		for _, name := range names {
			record, found, err := s.store(name).LatestProcess(ctx, id)
			if err != nil {
				return nil, err
			}
			if found {
				processes = append(processes, processOf(name, record, s.Now()))
			}
		}
	}
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		for i, process := range processes {
			if card, known := b.Card(process.Task); known {
				processes[i].ShortID = b.ShortID(card.ID)
				processes[i].Title = card.Title
			}
		}
		return nil
	})
	return processes, err
}

// find returns one of a task's processes. The name may be left out if there is only one.
func (s *Service) find(ctx context.Context, task string, name ProcessName) (Process, error) {
	processes, err := s.ofNamedTask(ctx, task)
	if err != nil {
		return Process{}, err
	}
	if len(processes) == 0 {
		return Process{}, schema.Errorf("the task has no background process in this clone; %s starts one",
			schema.OpProcStart.Action())
	}
	if name == "" && len(processes) == 1 {
		return processes[0], nil
	}
	var names []string
	for _, process := range processes {
		if process.Name == name {
			return process, nil
		}
		names = append(names, string(process.Name))
	}
	if name == "" {
		return Process{}, schema.Invalid.Errorf("name", "the task has several processes; name one of %s", strings.Join(names, ", "))
	}
	return Process{}, schema.Unknown.Errorf("name", "the task has no process %q; it has %s", name, strings.Join(names, ", "))
}

// ProcessLog is a process and the end of its output.
type ProcessLog struct {
	Process
	Lines []string `json:"lines"`
}

// Log returns the last lines that a process printed; with a count of zero, all that are kept.
func (s *Service) Log(ctx context.Context, task string, name ProcessName, count int) (ProcessLog, error) {
	process, err := s.find(ctx, task, name)
	if err != nil {
		return ProcessLog{}, err
	}
	lines, err := s.store(process.Name).Output(process.Task)
	if err != nil {
		return ProcessLog{Process: process}, err
	}
	if count > 0 && len(lines) > count {
		lines = lines[len(lines)-count:]
	}
	return ProcessLog{Process: process, Lines: lines}, nil
}
