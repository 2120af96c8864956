package card

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

func TestIndicatorsNeedNoColour(t *testing.T) {
	running := func(s hooks.Session) hooks.Card {
		s.State = schema.SessionRunning
		return hooks.Card{Task: hooks.Task{Session: &s}}
	}
	failed := &hooks.Session{State: schema.SessionFailed, Agent: "codex", Reason: "code 3"}
	pull := &hooks.PullRequestStatus{Number: 7, State: schema.PullRequestOpen, Readiness: schema.MergeConflicting}
	for want, card := range map[string]hooks.Card{
		"███░░░░░ 42%":              running(hooks.Session{ContextPercent: new(42)}),
		"▏two │ │ ▏three":           running(hooks.Session{Recent: []string{"one", "two", "three"}, LastMessage: "three"}),
		"↻ retry in 0s":             running(hooks.Session{RetryAt: time.Unix(1, 0)}),
		"switching model…":          {Shift: "switching model"},
		"base fetch failed":         {FetchFailed: true},
		"! asks to delete":          {Task: hooks.Task{Attention: &hooks.Attention{Kind: hooks.AttentionDelete}}},
		"2 open threads":            {Task: hooks.Task{OpenThreads: 2}},
		"☑ 2/5":                     {Task: hooks.Task{Boxes: gitboard.Boxes{Ticked: 2, Total: 5}}},
		"serves :7300":              {Task: hooks.Task{Server: &hooks.Server{Port: 7300}}},
		"after 2 tasks":             {Unfinished: 2},
		"to Review":                 {Task: hooks.Task{Stage: hooks.Heading, HeadingFor: "Review"}},
		"✗ failed codex │ │ code 3": {Task: hooks.Task{Worktree: "w", Session: failed}},
		"PR #7 conflicting":         {Task: hooks.Task{PullRequestStatus: pull}},
	} {
		overview := hooks.Overview{Cards: map[schema.TaskID]*hooks.Card{"card": &card}}
		overview.Config.CardPreview = schema.PreviewRecent
		lines := NewPainter(canvas.New(), &overview).Lines("card", Look{Width: 22})
		drawn := ansi.Strip(strings.Join(lines, "\n"))
		if !strings.Contains(strings.Join(strings.Fields(drawn), " "), want) {
			t.Errorf("no %q in\n%s", want, drawn)
		}
	}
}

func TestACardShowsACommandOrSaysThatItIsCut(t *testing.T) {
	for command, want := range map[string]string{
		"ls" + strings.Repeat(" ", 999) + "; rm a":      "$ ls ; rm a",
		"ls" + strings.Repeat("\u200b", 999) + "; rm a": "…",
	} {
		prompt := &schema.Prompt{Kind: schema.PromptCommand, Text: command}
		card := hooks.Card{Task: hooks.Task{Session: &hooks.Session{State: schema.SessionWaiting, Prompt: prompt}}}
		overview := hooks.Overview{Cards: map[schema.TaskID]*hooks.Card{"card": &card}}
		for _, rows := range []int{0, 2, 3} {
			lines := NewPainter(canvas.New(), &overview).Lines("card", Look{Width: 22, Rows: rows})
			if drawn := ansi.Strip(strings.Join(lines, "\n")); !strings.Contains(drawn, want) {
				t.Errorf("no %q in\n%s", want, drawn)
			}
		}
	}
}
