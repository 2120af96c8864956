package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

func (p *Project) runLog() automation.RunLog { return automation.OpenRunLog(p.repo.StateDir()) }

// log only warns: the row has had its effect, whether or not that can be written down.
func (p *Project) log(run automation.Run, status automation.Status, detail string) {
	run.Status = status
	run.Detail = detail
	if err := p.runLog().Add(run); err != nil {
		p.notify("warning: write the run log: " + err.Error())
	}
}

func (p *Project) logOutcome(id automation.RunID, status automation.Status, detail string) {
	p.log(automation.Run{ID: id}, status, detail)
}

// Run is a line of the run log.
type Run struct {
	automation.Run
	ShortID string `json:"shortId"`
}

// Runs returns what rows did in this clone, for a task or with no name for all, oldest first.
func (p *Project) Runs(ctx context.Context, name string) ([]Run, error) {
	logged, err := p.runLog().Read()
	if err != nil {
		return nil, err
	}
	var runs []Run
	err = p.view(ctx, func(b *gitboard.Board) error {
		if name != "" {
			task, err := b.FindEvenDeleted(name)
			if err != nil {
				return err
			}
			logged = slices.DeleteFunc(logged, func(run automation.Run) bool { return run.Task != task.ID })
		}
		runs = make([]Run, len(logged))
		for i, run := range logged {
			runs[i] = Run{run, b.ShortID(run.Task)}
		}
		return nil
	})
	for i, run := range runs {
		if run.Status == automation.Pending && p.messageIsLost(run.Run) {
			runs[i].Status, runs[i].Detail = automation.Interrupted, "the session ended before it took the message"
		}
	}
	return runs, err
}

// messageIsLost is true of a message whose supervisor was killed, and so never said how it ended.
func (p *Project) messageIsLost(run automation.Run) bool {
	record, found, _ := p.sessions.Latest(run.Task)
	memory, err := automation.Recall(p.repo.StateDir(), run.Task)
	return err == nil && found && !record.State.Live() && record.UpdatedAt.After(run.At) &&
		!slices.ContainsFunc(memory.Held, func(held automation.HeldMessage) bool { return held.Run == run.ID })
}

// RunAutomation runs a row for a task now, whatever its guards say. The row is
// looked for in column, else in the card's own, else wherever its name is unique.
func (p *Project) RunAutomation(ctx context.Context, taskName, rowName, column string) (Run, error) {
	task, err := p.find(ctx, taskName)
	if err = cmp.Or(err, p.require(schema.MayEdit)); err != nil {
		return Run{}, err
	}
	t, err := p.takeTurn(task.ID)
	if err != nil {
		return Run{}, err
	}
	defer t.end()
	own, err := t.locate(ctx)
	if err != nil {
		return Run{}, err
	}
	row, err := p.rowNamed(rowName, column, own)
	if err != nil {
		return Run{}, err
	}
	if err := p.caller.needsPerson("automation run"); err != nil && !row.Automation.Enabled {
		return Run{}, fmt.Errorf("%q is switched off, and running it anyway: %w", row.Automation.Name, err)
	}
	record, _, err := p.sessions.Latest(task.ID)
	if err != nil {
		return Run{}, err
	}
	t.byHand = true
	t.reply = record.LastMessage
	run, err := t.runRow(ctx, row)
	if err == nil {
		err = t.memory.Save()
	}
	if err != nil && !errors.Is(err, errSuperseded) {
		return Run{}, err
	}
	runs, err := p.Runs(context.WithoutCancel(ctx), string(task.ID))
	if at := slices.IndexFunc(runs, func(logged Run) bool { return logged.ID == run.ID }); at >= 0 {
		return runs[at], nil
	}
	return Run{Run: run}, err
}

func (p *Project) rowNamed(name, columnName string, own schema.Column) (transition.Row, error) {
	columns := gitboard.NewColumns(p.layout.Layout, nil)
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
			row := transition.Row{Automation: a, Column: column.Column, Group: group}
			names = append(names, a.Name)
			if strings.EqualFold(a.Name, name) && column.ID == own.ID {
				return row, nil
			} else if strings.EqualFold(a.Name, name) {
				found = append(found, row)
			}
		}
	}
	nearest := schema.Nearest(name, names)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return transition.Row{}, fmt.Errorf("both %s and %s have an automation %q; choose with --column", found[0].Column.Name, found[1].Column.Name, name)
	case len(nearest) > 0:
		return transition.Row{}, fmt.Errorf("no automation %q; did you mean %q?", name, nearest[0])
	}
	return transition.Row{}, fmt.Errorf("no automation %q; `kangentic automation list` shows them", name)
}
