package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/diffview"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/hooks"
	"kangentic/schema"
)

// diffScreen is the full-screen diff. It lies over a page, which is as it was when the diff is closed.
type diffScreen struct {
	ctx   context.Context
	dir   string
	parts diffview.Parts
	pages *pages
	// view is nil while the diff is closed.
	view *diffview.View
}

func (m *model) newDiffScreen(ctx context.Context, dir string) *diffScreen {
	parts := diffview.Parts{Canvas: m.canvas, Queue: m.queue, Dialogs: &m.dialogs, Notice: &m.notice, Close: m.pages.uncover}
	return &diffScreen{ctx: ctx, dir: dir, parts: parts, pages: &m.pages}
}

// open shows a task's diff. The title stands in until that has been read.
func (d *diffScreen) open(task schema.TaskID, title string) {
	d.pages.uncover()
	d.view = diffview.New(d.ctx, d.dir, d.parts, task, title)
	d.pages.cover = d
}

func (d *diffScreen) isOpen() bool { return d.view != nil }

func (d *diffScreen) isAwaiting() bool { return d.isOpen() && d.view.Awaiting() }

func (d *diffScreen) markStale() {
	if d.isOpen() {
		d.view.MarkStale()
	}
}

func (d *diffScreen) take(msg diffview.Message) tea.Cmd {
	if !d.isOpen() {
		return nil
	}
	return d.view.Take(msg)
}

func (d *diffScreen) keyMap() keys.Map { return d.view.KeyMap() }

func (d *diffScreen) update(msg tea.Msg) tea.Cmd {
	d.view.Point(msg)
	return nil
}

func (d *diffScreen) load() tea.Cmd { return d.view.Load() }

func (d *diffScreen) draw(area canvas.Area) []string { return d.view.Draw(area) }

func (d *diffScreen) leave() {
	d.view.Stop()
	d.view = nil
}

func (b *boardScreen) diffKey() keys.Binding {
	selected := b.cursor.Card()
	hasWork := selected != nil && (selected.Worktree != "" || selected.Work.State != schema.WorkNone)
	return b.onCard("D", func(c *hooks.Card) tea.Cmd {
		b.diff.open(c.ID, c.Title)
		return nil
	}).Help("review the diff").InBarIf(hasWork, "diff")
}
