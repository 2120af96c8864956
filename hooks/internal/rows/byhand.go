package rows

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/records"
	"kangentic/hooks/internal/tasklock"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// RunByHand runs a row for a task now, whatever its guards say. The row is
// looked for in column, else in the card's own, else wherever its name is unique.
func (s *Service) RunByHand(ctx context.Context, taskName, rowName, column string) (records.Run, error) {
	found, err := s.Board.Find(ctx, taskName)
	if err != nil {
		return records.Run{}, err
	}
	if err := s.Caller.Require(schema.MayEdit); err != nil {
		return records.Run{}, err
	}
	task, err := s.TaskLocks.Take(found.ID)
	if err != nil {
		return records.Run{}, err
	}
	defer task.Release()
	own, err := task.Locate(ctx)
	if err != nil {
		return records.Run{}, err
	}
	row, err := s.rowNamed(rowName, column, own)
	if err != nil {
		return records.Run{}, err
	}
	if !row.Automation.Enabled {
		if err := s.Caller.NeedsPerson(schema.OpAutomationRun.Action()); err != nil {
			return records.Run{}, fmt.Errorf("%q is switched off, and running it anyway: %w", row.Automation.Name, err)
		}
	}
	run, err := s.runUnguarded(ctx, task, row)
	if err != nil && !errors.Is(err, tasklock.ErrMovedOn) {
		return records.Run{}, err
	}
	return s.logged(context.WithoutCancel(ctx), run)
}

func (s *Service) runUnguarded(ctx context.Context, task *tasklock.Held, row transition.Row) (automation.Run, error) {
	record, _, err := s.Sessions.Latest(task.ID)
	if err != nil {
		return automation.Run{}, err
	}
	task.Scene.Reply = record.LastMessage
	admitted, err := s.admitByHand(ctx, task, row)
	if err != nil {
		return admitted.Run, err
	}
	if !admitted.Skipped() {
		if err := s.run(ctx, job{Admitted: admitted, task: task, row: row.Automation}); err != nil {
			return admitted.Run, err
		}
	}
	return admitted.Run, task.Memory.Save()
}

// logged returns a run with the outcome that the log has for it.
func (s *Service) logged(ctx context.Context, run automation.Run) (records.Run, error) {
	runs, err := s.Records.Runs(ctx, string(run.Task))
	for _, logged := range runs {
		if logged.ID == run.ID {
			return logged, nil
		}
	}
	return records.Run{Run: run}, err
}

func (s *Service) rowNamed(name, columnName string, own schema.Column) (transition.Row, error) {
	columns := gitboard.NewColumns(s.Layout.Layout, nil)
	if columnName != "" {
		column, err := columns.Find(columnName)
		if err != nil {
			return transition.Row{}, err
		}
		columns = gitboard.Columns{column}
	}
	var found []transition.Row
	var names []string
	for _, column := range columns {
		for group, a := range column.Automations.All() {
			names = append(names, a.Name)
			if !strings.EqualFold(a.Name, name) {
				continue
			}
			row := transition.Row{Automation: a, Column: column.Column, Group: group}
			if column.ID == own.ID {
				return row, nil
			}
			found = append(found, row)
		}
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return transition.Row{}, fmt.Errorf("both %s and %s have an automation %q; choose with --column",
			found[0].Column.Name, found[1].Column.Name, name)
	}
	if nearest := schema.Nearest(name, names); len(nearest) > 0 {
		return transition.Row{}, fmt.Errorf("no automation %q; did you mean %q?", name, nearest[0])
	}
	return transition.Row{}, schema.Errorf("no automation %q; %s shows them", name, schema.OpAutomationList.Action())
}
