package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/tui/canvas"
	"kangentic/cmd/internal/tui/card"
	"kangentic/cmd/internal/tui/jobs"
	"kangentic/cmd/internal/tui/keys"
	"kangentic/cmd/internal/tui/list"
	"kangentic/hooks"
	"kangentic/schema"
)

// sessionsScreen lists the sessions of every project.
type sessionsScreen struct {
	canvas   *canvas.Canvas
	overview *hooks.Overview
	queue    *jobs.Queue
	pages    *pages
	general  func() []keys.Binding
	list     list.List
}

func (s *sessionsScreen) draw(area canvas.Area) []string {
	var entries []list.Entry
	for _, session := range s.overview.Sessions {
		sign := card.SessionState(s.canvas, session.State)
		if session.Attention != nil {
			sign = card.AttentionMark(s.canvas, session.Attention.Kind)
		}
		entries = append(entries, list.Entry{
			Sign:  sign,
			Title: session.Title,
			Note:  fmt.Sprintf("%s  %s  %s", filepath.Base(session.Project), session.ShortID, session.Agent),
			Text:  cmp.Or(session.Reason, session.LastMessage),
		})
	}
	return s.list.Draw(s.canvas, area, entries, "No agent is running, in any project.")
}

func (s *sessionsScreen) keyMap() keys.Map {
	hasSessions := len(s.overview.Sessions) > 0
	own := []keys.Binding{
		s.jobOnSession("enter", jobs.Attach).InBarIf(hasSessions, attachWord(s.overview)),
		s.jobOnSession("p", jobs.Pause).InBarIf(hasSessions, "pause"),
	}
	back := []keys.Binding{s.pages.key("esc", boardPage).InBar("board")}
	return keys.Map{
		Bindings: slices.Concat(own, s.general(), back, cursorKeys(s.step)),
		Last:     []keys.Hint{helpHint, quitHint},
	}
}

func (s *sessionsScreen) jobOnSession(names string, jobFor func(task schema.TaskID, dir string) jobs.Job) keys.Binding {
	return keys.Bind(names, func() tea.Cmd {
		if s.list.Row() >= len(s.overview.Sessions) {
			return nil
		}
		session := s.overview.Sessions[s.list.Row()]
		return s.queue.Start(jobFor(session.Task, session.Project))
	})
}

func (s *sessionsScreen) step(_, rows int) { s.list.GoTo(s.list.Row()+rows, len(s.overview.Sessions)) }

func (s *sessionsScreen) update(msg tea.Msg) tea.Cmd {
	s.step(0, wheelRows(msg))
	return nil
}

func (s *sessionsScreen) load() tea.Cmd { return nil }

func (s *sessionsScreen) leave() { s.list = list.List{} }

func (s *sessionsScreen) anyWorking() bool {
	return slices.ContainsFunc(s.overview.Sessions, func(session hooks.SessionPointer) bool {
		return card.IsWorking(session.State)
	})
}

func (s *sessionsScreen) countNeedingPerson() int {
	count := 0
	for _, session := range s.overview.Sessions {
		if session.Attention != nil {
			count++
		}
	}
	return count
}

// goToNextForPerson reports false if no session needs a person.
func (s *sessionsScreen) goToNextForPerson() bool {
	sessions := s.overview.Sessions
	for ahead := 1; ahead <= len(sessions); ahead++ {
		row := (s.list.Row() + ahead) % len(sessions)
		if sessions[row].Attention != nil {
			s.list.GoTo(row, len(sessions))
			return true
		}
	}
	return false
}
