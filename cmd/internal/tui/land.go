package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/dialog"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// landings are those that this board has started, and that have not ended.
type landings struct {
	// send reaches the screen's goroutine from a job's.
	send    func(tea.Msg)
	running []*landingRun
}

type landingRun struct {
	jobs.Landing
	// doing is its latest step.
	doing string
	stop  context.CancelFunc
}

// landingStep is the message that a landing has come to a step.
type landingStep struct {
	run   *landingRun
	doing string
}

func (s landingStep) show() { s.run.doing = s.doing }

func (b *boardScreen) landKeys() []keys.Binding {
	return []keys.Binding{
		b.onCards("M", b.actions.land).HelpAs("M Z", "land, revert"),
		b.onCard("Z", b.actions.revert),
	}
}

// land asks first. On a card that is being landed, it offers to stop that.
func (a *actions) land(cards []*hooks.Card) tea.Cmd {
	if a.offerToStop(cards) {
		return nil
	}
	return a.queue.Start(jobs.PreviewLanding(cards, func(preview hooks.LandPreview) {
		landing := jobs.Landing{Options: hooks.LandOptions{Strategy: preview.Strategy}}
		shown := map[schema.TaskID][]string{}
		for _, task := range preview.Tasks {
			landing.Tasks = append(landing.Tasks, string(task.Task))
			shown[task.Task] = task.Uncommitted
		}
		landing.Options.Offer = func(task hooks.LandSubject, files []string) bool {
			isNew := func(file string) bool { return !slices.Contains(shown[task.Task], file) }
			return !slices.ContainsFunc(files, isNew)
		}
		title := "Land " + cards[0].ShortID + "?"
		if len(cards) > 1 {
			title = "Land " + countCards(cards) + "?"
		}
		a.askToLand(title, describeLanding(preview), "land", landing)
	}))
}

func (a *actions) revert(card *hooks.Card) tea.Cmd {
	cards := []*hooks.Card{card}
	if a.offerToStop(cards) {
		return nil
	}
	return a.queue.Start(jobs.PreviewLanding(cards, func(preview hooks.LandPreview) {
		text := fmt.Sprintf("%s\n\nThis takes its work off %s, and reopens the card. %s",
			schema.OneLine(card.Title), preview.Tasks[0].Base, describeRoute(preview))
		a.askToLand("Revert "+card.ShortID+"?", text, "revert", jobs.Landing{Tasks: []string{string(card.ID)}, Reverts: true})
	}))
}

func (a *actions) askToLand(title, text, yesWord string, landing jobs.Landing) {
	a.dialogs.Open(dialog.NewQuestion(title, text, yesWord, func() tea.Cmd { return a.startLanding(landing) }))
}

func (a *actions) startLanding(landing jobs.Landing) tea.Cmd {
	stop, cancel := context.WithCancel(context.Background())
	run := &landingRun{Landing: landing, doing: "starting", stop: cancel}
	a.landings.running = append(a.landings.running, run)
	a.cursor.ClearMarks()
	landing.Options.Progress = func(progress hooks.LandProgress) {
		if text := progress.Text(); text != "" {
			a.landings.send(landingStep{run: run, doing: progress.ShortID + ": " + schema.OneLine(text)})
		}
	}
	return a.queue.Start(jobs.Land(stop, landing, func(line hooks.LandedLine) {
		cancel()
		a.landings.running = slices.DeleteFunc(a.landings.running, func(other *landingRun) bool { return other == run })
		if line.Err() != nil && !a.dialogs.IsOpen() {
			a.showStops(landing, line)
		}
	}))
}

func (a *actions) offerToStop(cards []*hooks.Card) bool {
	for _, run := range a.landings.running {
		if slices.ContainsFunc(cards, func(card *hooks.Card) bool { return slices.Contains(run.Tasks, string(card.ID)) }) {
			a.askToStop(run)
			return true
		}
	}
	return false
}

func (a *actions) askToStop(run *landingRun) {
	text := run.doing + "\n\nWhat has landed stays. An agent that is mending its work goes on."
	a.dialogs.Open(dialog.NewQuestion("Stop the landing?", text, "stop", func() tea.Cmd {
		run.stop()
		return nil
	}))
}

// showStops gives each reason in full, and offers what would take the tasks further.
func (a *actions) showStops(landing jobs.Landing, line hooks.LandedLine) {
	const title = "Not landed"
	var mendable, protected []string
	for _, task := range line {
		if task.CanBeMended() && !task.Checks.CouldNotRun() && !landing.Reverts {
			mendable = append(mendable, string(task.Task))
		}
		if task.Outcome == hooks.LandProtected {
			protected = append(protected, string(task.Task))
		}
	}
	text := describeStops(line)
	switch {
	case len(mendable) > 0:
		landing.Tasks = mendable
		landing.Options.Fix = true
		a.askToLand(title, text, "have the agent mend it, and land", landing)
	case len(protected) > 0:
		landing.Tasks = protected
		landing.Options.Via = schema.LandPR
		a.askToLand(title, text, "open a pull request", landing)
	case len(line) == 1 && line[0].Outcome == hooks.LandUncommitted:
		landing.Options.Offer = func(_ hooks.LandSubject, files []string) bool { return slices.Equal(files, line[0].Files) }
		a.notice.clear() // it advises a command, which the question makes needless
		a.askToLand("Land "+line[0].ShortID+"?", describeUncommitted(line[0].Files), "commit them, and land", landing)
	case len(line) > 1 || len(line[0].Checks.Failures()) > 0:
		a.dialogs.Open(dialog.NewText(title, text))
	}
}

func describeStops(line hooks.LandedLine) string {
	const lines = 40
	var parts []string
	for _, task := range line {
		if task.Succeeded() {
			continue
		}
		parts = append(parts, task.Name()+": "+task.Reason+".")
		for _, failure := range task.Checks.Failures() {
			parts = append(parts, "$ "+failure.Command+"\n"+failure.Tail(lines))
		}
	}
	return strings.Join(parts, "\n\n")
}

func describeUncommitted(files []string) string {
	lines := []string{"These files of its worktree are not committed:"}
	for _, file := range files {
		lines = append(lines, "  "+schema.OneLine(file))
	}
	return strings.Join(lines, "\n")
}

func describeLanding(preview hooks.LandPreview) string {
	var lines []string
	for _, task := range preview.Tasks {
		lines = append(lines, fmt.Sprintf("%s %s → %s", task.ShortID, schema.OneLine(task.Title), task.Base))
		if task.OpenThreads > 0 {
			lines = append(lines, "  ! has "+gitboard.Count(task.OpenThreads, "unresolved review thread"))
		}
		for _, file := range task.Uncommitted {
			lines = append(lines, "  commits "+schema.OneLine(file))
		}
	}
	return fmt.Sprintf("%s\n\nThis lands by %s. %s", strings.Join(lines, "\n"), preview.Strategy, describeRoute(preview))
}

// describeRoute says what is checked, and what leaves this clone.
func describeRoute(preview hooks.LandPreview) string {
	text := "The board has no checks, so nothing is checked."
	if len(preview.Checks) > 0 {
		text = "The result must pass: " + schema.OneLine(strings.Join(preview.Checks, ", ")) + "."
	}
	switch {
	case preview.Via == schema.LandPR:
		return text + " A branch is pushed, and gets a pull request."
	case preview.Via == schema.LandLocal:
		return text + " Nothing is pushed."
	case len(preview.Unpushed) == 0:
		return text + " The base is pushed."
	}
	return text + " The base is pushed, with these commits of yours:\n" + strings.Join(preview.Unpushed, "\n")
}

// landing is the banner of the oldest landing that is under way.
func (b *banners) landing() *banner {
	running := b.actions.landings.running
	if len(running) == 0 {
		return nil
	}
	run := running[0]
	verb := "Landing"
	if run.Reverts {
		verb = "Reverting"
	}
	return &banner{
		brief: verb + " " + run.doing,
		full:  verb + " " + run.doing + ". M on its card stops that.",
		style: b.canvas.Accent,
		click: func() tea.Cmd {
			b.actions.askToStop(run)
			return nil
		},
	}
}
