//go:build unix

package tui

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"
	"pgregory.net/rapid"

	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// project returns the folder of a board with tasks in To Do and Done.
func project(t *testing.T, tasks int) string {
	dir := t.TempDir()
	gittest.At(t, dir).Git("init", "--quiet")
	p, _, err := hooks.Init(t.Context(), hooks.Options{Dir: dir, Notify: func(string) {}}, schema.TemplateDefault)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	titles := []string{"修复登录页面在窄屏上的布局问题", "🚀 ❤️ 👩‍💻 👍🏽 1️⃣ 🇯🇵 e\u0301", "\x1b[31m\ttab", strings.Repeat("long", 100)}
	for i := range tasks {
		task := hooks.NewTask{Title: fmt.Sprint(i, " ", titles[i%len(titles)]), Description: titles[(i+1)%len(titles)], Assignee: "名前"}
		if i%3 == 2 {
			task.Column = "Done"
		}
		if _, err := p.Add(t.Context(), task); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func opened(t *testing.T, dir string) *model {
	m, err := newModel(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.feed.lookout.Close)
	return m
}

func TestEveryFrameFitsItsWindow(t *testing.T) {
	start := opened(t, project(t, 12))
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		m := *start
		m.rows, m.tops, m.targets = map[schema.ColumnID]int{}, map[schema.ColumnID]int{}, nil
		m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		for range 12 {
			mouse := tea.Mouse{X: rapid.IntRange(0, m.width).Draw(t, "x"), Y: rapid.IntRange(0, m.height).Draw(t, "y"), Button: tea.MouseLeft}
			letter := rapid.SampledFrom([]rune("hjklHJKLgGmi[]/f?aecdW!1234x")).Draw(t, "key")
			// The commands are dropped, so nothing is recorded.
			m.Update(rapid.SampledFrom([]tea.Msg{
				tea.KeyPressMsg{Code: letter, Text: string(letter)}, tea.KeyPressMsg{Code: letter, Text: string(letter)}, tea.KeyPressMsg{Code: tea.KeyEscape},
				tea.MouseClickMsg(mouse), tea.MouseMotionMsg(mouse), tea.MouseReleaseMsg(mouse),
				tea.WindowSizeMsg{Width: rapid.IntRange(leastWidth, 170).Draw(t, "width"), Height: rapid.IntRange(leastHeight, 50).Draw(t, "height")},
			}).Draw(t, "message"))
			m.held, m.unsettling, m.answered = nil, 0, m.awaited
			lines := m.draw()
			for _, line := range lines {
				if width := ansi.StringWidthWc(line); width > m.width || width != ansi.StringWidth(line) || len(lines) != m.height {
					t.Fatalf("%d lines, and one %d or %d wide, in %d×%d: %q", len(lines), width, ansi.StringWidth(line), m.width, m.height, line)
				}
			}
		}
	})
}

func TestIndicatorsNeedNoColour(t *testing.T) {
	m := opened(t, project(t, 0))
	m.Config.CardPreview = schema.PreviewRecent
	running := func(s hooks.Session) hooks.Card {
		s.State = schema.SessionRunning
		return hooks.Card{Task: hooks.Task{Session: &s}}
	}
	for want, card := range map[string]hooks.Card{
		"███░░░░░ 42%":              running(hooks.Session{ContextPercent: new(42)}),
		"▏two │ │ ▏three":           running(hooks.Session{Recent: []string{"one", "two", "three"}, LastMessage: "three"}),
		"↻ retry in 0s":             running(hooks.Session{RetryAt: time.Unix(1, 0)}),
		"switching model…":          {Shift: "switching model"},
		"base fetch failed":         {FetchFailed: true},
		"! asks to delete":          {DeleteAsked: true},
		"after 2 tasks":             {Unfinished: 2},
		"to Review":                 {Task: hooks.Task{Stage: hooks.Heading, HeadingFor: "Review"}},
		"✗ failed codex │ │ code 3": {Task: hooks.Task{Worktree: "w", Session: &hooks.Session{State: schema.SessionFailed, Agent: "codex", Reason: "code 3"}}},
		"PR #7 conflicting":         {Task: hooks.Task{PullRequestStatus: &hooks.PullRequestStatus{Number: 7, State: schema.PullRequestOpen, Readiness: schema.MergeConflicting}}},
	} {
		m.Cards["card"] = &card
		drawn := ansi.Strip(strings.Join(m.drawCard("card", narrowestLane), "\n"))
		if !strings.Contains(strings.Join(strings.Fields(drawn), " "), want) {
			t.Errorf("no %q in\n%s", want, drawn)
		}
	}
}

func TestAJumpReadsTheCardsThere(t *testing.T) {
	dir := project(t, 3*reach)
	m := opened(t, dir)
	m.Update(tea.KeyPressMsg{Code: tea.KeyEnd})
	if m.card() != nil {
		t.Fatal("the first look read the whole column")
	}
	m.Update(tea.KeyPressMsg{Code: 'm', Text: "m"})
	m.take(m.feed.look(t.Context(), dir, nil))
	m.Update(nil)
	if m.carried == nil || m.card() == nil || !strings.HasPrefix(m.card().Title, fmt.Sprint(3*reach-2, " ")) {
		t.Fatalf("the cursor is on %+v", m.card())
	}
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	dir := project(t, 0)
	for name, trouble := range map[string]outcome{
		"on the screen": func(*model) tea.Cmd { panic("on purpose") },
		"in a job": func(m *model) tea.Cmd {
			return m.start(job{do: func(context.Context, *hooks.Project) (string, error) { panic("on purpose") }})
		},
	} {
		t.Run(name, func(t *testing.T) {
			outside, inside, err := pty.Open()
			if err == nil {
				err = pty.Setsize(outside, &pty.Winsize{Cols: 80, Rows: 24})
			}
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = outside.Close() }()
			before, _ := term.GetState(int(inside.Fd()))
			m := opened(t, dir)
			program, written := m.program(tea.WithInput(inside), tea.WithOutput(inside)), make(chan string)
			go func() {
				var output strings.Builder
				for !strings.Contains(output.String(), ansi.SetModeAltScreenSaveCursor) {
					_, _ = io.CopyN(&output, outside, 1)
				}
				go program.Send(trouble)
				rest, _ := io.ReadAll(outside) // it ends with an error
				written <- string(rest)
			}()
			_, err = program.Run()
			after, _ := term.GetState(int(inside.Fd()))
			_ = inside.Close()
			output := <-written
			if !errors.Is(err, tea.ErrProgramPanic) || !reflect.DeepEqual(before, after) ||
				!strings.Contains(output, ansi.ResetModeAltScreenSaveCursor) || !strings.Contains(output, ansi.ResetModeMouseButtonEvent) {
				t.Errorf("%v, with modes %v then %v, and output %q", err, before, after, output)
			}
		})
	}
}
