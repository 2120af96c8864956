//go:build unix

package tui

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"
	"pgregory.net/rapid"

	"kangentic/cmd/internal/tui/feed"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// project returns the folder of a board with tasks in To Do and Done.
func project(t *testing.T, tasks int) string {
	dir := t.TempDir()
	gittest.At(t, dir).Git("init", "--quiet")
	p, _, err := hooks.Init(t.Context(), hooks.Options{Dir: dir, OnNotice: func(schema.Notice) {}}, schema.TemplateDefault)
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
	t.Cleanup(m.feed.Close)
	return m
}

func key(letter rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: letter, Text: string(letter)} }

func randomMessage(t *rapid.T, width, height int) tea.Msg {
	mouse := tea.Mouse{
		X:      rapid.IntRange(0, width).Draw(t, "x"),
		Y:      rapid.IntRange(0, height).Draw(t, "y"),
		Button: tea.MouseLeft,
	}
	press := key(rapid.SampledFrom([]rune("hjklHJKLgGmi[]/f?aecdW!1234x")).Draw(t, "key"))
	resize := tea.WindowSizeMsg{
		Width:  rapid.IntRange(minWidth, 170).Draw(t, "width"),
		Height: rapid.IntRange(minHeight, 50).Draw(t, "height"),
	}
	return rapid.SampledFrom([]tea.Msg{
		press, press, tea.KeyPressMsg{Code: tea.KeyEscape}, resize,
		tea.MouseClickMsg(mouse), tea.MouseMotionMsg(mouse), tea.MouseReleaseMsg(mouse),
	}).Draw(t, "message")
}

func TestEveryFrameFitsItsWindow(t *testing.T) {
	dir := project(t, 12)
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		m, err := newModel(t.Context(), dir, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer m.feed.Close()
		m.handle(tea.WindowSizeMsg{Width: 80, Height: 24})
		for range 12 {
			// The commands are dropped, so nothing is recorded. No key waits for them, as it would in Update.
			m.handle(randomMessage(t, m.width, m.height))
			m.pages.screen().load()
			lines := m.draw()
			if len(lines) != m.height {
				t.Fatalf("%d lines in a window of %d", len(lines), m.height)
			}
			for _, line := range lines {
				if width := ansi.StringWidthWc(line); width > m.width || width != ansi.StringWidth(line) {
					t.Fatalf("a line is %d or %d wide in a window of %d: %q", width, ansi.StringWidth(line), m.width, line)
				}
			}
		}
	})
}

func TestAJumpReadsTheCardsThere(t *testing.T) {
	m := opened(t, project(t, 3*feed.Reach))
	m.Update(tea.KeyPressMsg{Code: tea.KeyEnd})
	if m.cursor.Card() != nil {
		t.Fatal("the first overview had the whole column")
	}
	m.Update(key('m'))
	m.Update(m.feed.Read(nil))
	last := m.cursor.Card()
	if !m.cursor.Carrying() || last == nil || !strings.HasPrefix(last.Title, fmt.Sprint(3*feed.Reach-2, " ")) {
		t.Fatalf("the cursor is on %+v", last)
	}
}

func TestTheKeyForNeedsFindsWhatTheHeaderCounts(t *testing.T) {
	m := opened(t, project(t, 2))
	answer := m.feed.Read(nil)
	second := answer.Overview.Columns[0].IDs[1]
	// The reply came after the status was read.
	answer.Overview.Cards[second].Attention = &hooks.Attention{Kind: hooks.AttentionReply}
	m.Update(answer)
	m.Update(key('4'))
	m.Update(key('!'))
	if m.pages.current != boardPage || m.cursor.Selected() != second {
		t.Errorf("the page is %d, and the notice is %q", m.pages.current, m.notice.text)
	}
}

func TestTheSeverityMakesAWarning(t *testing.T) {
	m := opened(t, project(t, 0))
	warning := schema.AboutLayout.Warnf("a key is unknown")
	answer := m.feed.Read(nil)
	answer.Notices = []schema.Notice{warning, schema.AboutTask.Infof("warning: is a title"), warning}
	m.Update(answer)
	if !slices.Equal(m.feed.Warnings, []string{"a key is unknown"}) || m.notice.text != "warning: is a title" {
		t.Errorf("the warnings are %q, and the notice is %q", m.feed.Warnings, m.notice.text)
	}

	m.report(jobs.Ended{Said: "Moved.", Notices: []schema.Notice{warning, schema.AboutWorktree.Warnf("no base")}})
	if want := "Moved. warning: no base"; m.notice.text != want {
		t.Errorf("the notice is %q, want %q", m.notice.text, want)
	}
}

func TestAPanicRestoresTheTerminal(t *testing.T) {
	dir := project(t, 0)
	panicking := jobs.Job{Do: func(context.Context, *hooks.Project) (string, error) { panic("on purpose") }}
	for name, trouble := range map[string]func(*model) tea.Msg{
		"on the screen": func(*model) tea.Msg {
			return jobs.Ended{Job: jobs.Job{Then: func(error) { panic("on purpose") }}}
		},
		"in a job": func(m *model) tea.Msg { return tea.BatchMsg{m.queue.Start(panicking)} },
	} {
		t.Run(name, func(t *testing.T) {
			outside, inside, err := pty.Open()
			if err != nil {
				t.Fatal(err)
			}
			if err := pty.Setsize(outside, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = outside.Close() }()
			before, _ := term.GetState(int(inside.Fd()))
			m := opened(t, dir)
			msg := trouble(m)
			program := m.newProgram(tea.WithInput(inside), tea.WithOutput(inside))
			written := make(chan string)
			go func() {
				var output strings.Builder
				for !strings.Contains(output.String(), ansi.SetModeAltScreenSaveCursor) {
					_, _ = io.CopyN(&output, outside, 1)
				}
				go program.Send(msg)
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
