package diffview

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// KeyMap returns the keys that are in force.
func (v *View) KeyMap() keys.Map {
	var bindings []keys.Binding
	switch {
	case v.diff == nil:
	case v.doc.isEmpty():
		bindings = v.reviewKeys()
	case v.inList:
		bindings = slices.Concat(v.listKeys(), v.fileKeys(), v.reviewKeys())
	default:
		bindings = slices.Concat(v.threadKeys(), v.fileKeys(), v.reviewKeys(), v.moveKeys())
	}
	return keys.Map{
		Bindings: append(bindings, v.leaveKeys()...),
		Last:     []keys.Hint{{Key: "?", Word: "help"}, {Key: "q", Word: "close"}},
	}
}

// either binds a key for each of the directions 1 and -1, with one line in the help.
func either(forward, back, help string, do func(direction int)) []keys.Binding {
	return []keys.Binding{
		keys.Do(forward, func() { do(1) }).HelpAs(forward[:1]+" "+back[:1], help),
		keys.Do(back, func() { do(-1) }),
	}
}

func (v *View) moveKeys() []keys.Binding {
	page := max(v.window.height-2, 1)
	pages := []keys.Binding{
		keys.Do("space pgdown ctrl+f", func() { v.window.turnPage(page) }).HelpAs("space b", "a page down, up"),
		keys.Do("b pgup ctrl+b", func() { v.window.turnPage(-page) }),
		keys.Do("ctrl+d", func() { v.window.turnPage(page / 2) }),
		keys.Do("ctrl+u", func() { v.window.turnPage(-page / 2) }),
		keys.Do("g home", func() { v.window.moveTo(place{}) }).HelpAs("g G", "top, bottom"),
		keys.Do("G end", func() { v.window.moveTo(v.doc.end()) }),
	}
	files := either("] right l", "[ left h", "next, previous file", v.goToFile)
	files[0] = files[0].InBar("next file")
	threads := either("t", "T", "next, previous thread", v.goToThread)
	threads[0] = threads[0].InBarIf(len(v.threads) > 0, "next thread")
	matches := either("n", "N", "next, previous match", v.goToMatch)
	matches[0] = matches[0].InBarIf(v.search.words != "", "next match")
	return slices.Concat(
		either("j down", "k up", "a line down, up", v.window.moveBy),
		pages,
		files,
		either("}", "{", "next, previous hunk", v.goToHunk),
		threads,
		[]keys.Binding{keys.Bind("/", v.openSearch).Help("search").InBar("search")},
		matches,
	)
}

func (v *View) threadKeys() []keys.Binding {
	here := &row{}
	if !v.doc.isEmpty() {
		here = v.window.row()
	}
	comment := "comment"
	resolve := "resolve"
	if here.thread != nil && v.window.mark == nil {
		comment = "reply"
	}
	if here.thread != nil && here.thread.Resolved {
		resolve = "reopen"
	}
	return []keys.Binding{
		keys.Bind("c", v.comment).Help("comment, or reply").InBarIf(here.kind == codeRow || here.thread != nil, comment),
		keys.Do("v", v.window.toggleRange).Help("select lines; or drag").InBarIf(here.kind == codeRow && v.window.mark == nil, "select"),
		keys.Bind("r", v.toggleResolved).Help("resolve, or reopen").InBarIf(here.thread != nil, resolve),
		v.sendKey().Help("send the review"),
	}
}

func (v *View) sendKey() keys.Binding {
	hasUnsent := slices.ContainsFunc(v.threads, func(thread hooks.Thread) bool { return thread.Unsent })
	hasLanded := v.diff != nil && v.diff.Landed != ""
	return keys.Bind("s", v.sendReview).InBarIf(hasUnsent && !hasLanded, "send")
}

func (v *View) fileKeys() []keys.Binding {
	isFolded := !v.doc.isEmpty() && v.window.section().folded
	return []keys.Binding{
		keys.Do("enter", v.window.toggleFold).Help("fold, or unfold").InBarIf(isFolded, "unfold"),
		keys.Bind("x", v.toggleViewed).Help("mark as viewed").InBar("viewed"),
		keys.Do("tab f", func() { v.inList = true }).Help("the list of files").InBar("files"),
		keys.Do("e", v.toggleWhole).Help("show the whole file"),
	}
}

func (v *View) reviewKeys() []keys.Binding {
	isReviewed := v.diff != nil && v.diff.ReviewedAt != nil
	since := "since review"
	if isReviewed && v.diff.SinceReview {
		since = "whole change"
	}
	return []keys.Binding{
		v.sendKey(),
		keys.Do("i", v.toggleSinceReview).Help("since your last review").InBarIf(isReviewed, since),
		keys.Bind("d", v.finishReview).Help("mark the review done"),
	}
}

func (v *View) listKeys() []keys.Binding {
	goTo := func(section int) { v.window.jump(place{section: min(max(section, 0), len(v.doc.sections)-1)}) }
	read := func() {
		v.inList = false
		v.window.foldFile(false)
	}
	return slices.Concat(
		either("j down ]", "k up [", "", v.goToFile),
		either("space pgdown ctrl+d", "b pgup ctrl+u", "", func(direction int) { goTo(v.window.cursor.section + direction*v.window.height) }),
		either("G end", "g home", "", func(direction int) { goTo(direction * len(v.doc.sections)) }),
		[]keys.Binding{
			keys.Do("enter right l", read).InBar("read"),
			keys.Do("tab f esc", func() { v.inList = false }).InBar("back to the diff"),
		},
	)
}

func (v *View) leaveKeys() []keys.Binding {
	return []keys.Binding{
		keys.Do("esc", v.stepBack),
		keys.Do("q D ctrl+c", v.Close).HelpAs("q esc", "back to the board"),
		keys.Do("?", func() { v.Dialogs.Open(dialog.NewReader("Keys of the diff", v.drawHelp)) }),
		keys.Bind("ctrl+z", func() tea.Cmd { return tea.Suspend }),
	}
}

// stepBack ends a selection, or else a search, or else the view.
func (v *View) stepBack() {
	switch {
	case v.window.mark != nil:
		v.window.mark = nil
	case v.search.words != "":
		v.search.words = ""
	default:
		v.Close()
	}
}

// drawHelp sets the groups two abreast where there is room.
func (v *View) drawHelp(t *theme.Theme, width int) []string {
	const groupWidth = 35
	left := keys.Help(t, "Move", slices.Concat(v.moveKeys(), v.leaveKeys()))
	review := keys.Help(t, "Review", slices.Concat(v.threadKeys(), v.reviewKeys()))
	right := append(keys.Help(t, "Files", v.fileKeys()), review...)
	if width < 2*groupWidth {
		return slices.Concat(left, right)
	}
	lines := t.Beside(0, theme.Block{Lines: left, Width: width / 2}, theme.Block{Lines: right, Width: width - width/2})
	return lines[:len(lines)-1] // the last is empty
}
