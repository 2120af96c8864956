package diffview

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// composer is a form that the view draws under the lines which it is about, where a dialog would cover them.
type composer struct{ *dialog.Form }

func (*composer) View(*theme.Theme, int, int) []string { return nil }

func (v *View) isComposing() bool { return v.composer != nil && v.Dialogs.Current() == v.composer }

// compose asks for a text, and saves it with a job. If that fails, the next comment starts with the text.
func (v *View) compose(title string, save func(text string) jobs.Job) tea.Cmd {
	const lines = 4
	text := v.draft
	v.draft = ""
	form := dialog.NewForm(&v.Canvas.Theme, v.Notice, title, dialog.TextArea("", lines, &text))
	form.Submit = func() tea.Cmd {
		v.window.mark = nil
		job := save(text)
		job.Then = func(err error) {
			if err != nil && text != "" {
				v.draft = text
				v.Notice.Fail(err.Error() + ". c brings your text back.")
			}
		}
		return v.startAndAwait(job)
	}
	v.composer = &composer{Form: form}
	v.Dialogs.Open(v.composer)
	return form.Init()
}

// comment answers the thread under the cursor, or opens one on the selected lines.
func (v *View) comment() tea.Cmd {
	task := v.diff.Task
	if thread := v.window.row().thread; thread != nil && v.window.mark == nil {
		return v.compose("Reply", func(text string) jobs.Job { return jobs.Reply(task, thread, text) })
	}
	lines := v.window.selectedLines()
	file := v.window.section().file
	if len(lines) == 0 {
		v.Notice.Say(whyNoComment(file))
		return nil
	}
	comment := commentOn(file, lines)
	if comment.Side == schema.OldSide && !v.doc.hasOldSide {
		v.Notice.Say("A line that was removed since your review takes no comment. Choose a line that is still there.")
		return nil
	}
	return v.compose("Comment on "+linesOf(comment.Span), func(text string) jobs.Job {
		comment.Text = text
		return jobs.CommentOnLines(task, comment)
	})
}

func whyNoComment(file *hooks.DiffFile) string {
	if file != nil && file.Binary {
		return file.Path + " is a binary file, so it has no lines to comment on. On the board, c comments on the whole task."
	}
	return "Go to a line of code to comment on it. v selects several."
}

// commentOn is about the new side, unless all the lines were removed.
func commentOn(file *hooks.DiffFile, lines []*hooks.DiffLine) hooks.LineComment {
	span := schema.Span{Path: cmp.Or(file.OldPath, file.Path), Side: schema.OldSide}
	blob := file.OldBlob
	isRemoved := func(line *hooks.DiffLine) bool { return line.Kind == hooks.LineRemoved }
	if kept := slices.DeleteFunc(slices.Clone(lines), isRemoved); len(kept) > 0 {
		span = schema.Span{Path: file.Path, Side: schema.NewSide}
		blob = file.Blob
		lines = kept
	}
	span.Line = numberOn(span.Side, lines[0])
	span.EndLine = numberOn(span.Side, lines[len(lines)-1])
	return hooks.LineComment{Span: span, SeenIn: blob}
}

func (v *View) toggleResolved() tea.Cmd {
	thread := v.window.row().thread
	if thread == nil {
		v.Notice.Say("Go to a thread to resolve it. t finds the next.")
		return nil
	}
	return v.startAndAwait(jobs.MarkThread(v.diff.Task, thread, !thread.Resolved))
}

// toggleViewed folds a file that has been read, and goes on to the next that has not.
func (v *View) toggleViewed() tea.Cmd {
	file := v.window.section().file
	if file == nil {
		return nil
	}
	file.Viewed = !file.Viewed
	v.window.foldFile(file.Viewed)
	later := v.doc.sections[v.window.cursor.section:]
	next := slices.IndexFunc(later, func(s *section) bool { return s.file != nil && !s.file.Viewed })
	if next > 0 {
		v.window.jump(place{section: v.window.cursor.section + next})
	}
	return v.start(jobs.MarkViewed(v.diff.Task, hooks.ViewedMark{Path: file.Path, Digest: file.Digest, Viewed: file.Viewed}))
}

func (v *View) toggleWhole() {
	s := v.window.section()
	if s.file == nil {
		return
	}
	v.loader.whole[s.name] = !v.loader.whole[s.name]
	v.doc.setFolded(s, false)
	v.loader.await()
}

func (v *View) toggleSinceReview() {
	if v.diff.ReviewedAt == nil {
		v.Notice.Say("You have not reviewed this task yet. A review ends when you send it with s, or mark it done with d.")
		return
	}
	v.loader.sinceReview = !v.diff.SinceReview
	v.loader.await()
}

func (v *View) finishReview() tea.Cmd {
	return v.startAndAwait(jobs.FinishReview(v.diff.Task, v.diff.Span))
}

// sendReview does not use start: an agent may take a while to wake, and the diff should follow it meanwhile.
func (v *View) sendReview() tea.Cmd {
	job := jobs.SendReview(v.diff.Task, v.diff.Span)
	job.Then = func(error) { v.loader.reload() }
	return v.Queue.Start(job)
}
