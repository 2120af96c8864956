package tui

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
)

// reach is how many cards are read on each side of a column's cursor: twice what a tall screen shows.
const reach = 40

// feed looks at the board whenever it changes or the viewpoint does.
type feed struct {
	lookout      *hooks.Lookout
	wake         chan struct{}
	askingGitHub sync.Mutex
	asked        atomic.Pointer[question]
}

// question numbers a viewpoint, so that the model can tell an answer from before its latest action.
type question struct {
	hooks.Viewpoint
	serial int
}

type answer struct {
	question
	overview hooks.Overview
	notices  []string
	err      error
}

func newFeed(from hooks.Viewpoint) (f *feed, err error) {
	f = &feed{wake: make(chan struct{}, 1)}
	f.asked.Store(&question{Viewpoint: from})
	f.lookout, err = hooks.NewLookout(f.wake)
	return f, err
}

func (f *feed) ask(from hooks.Viewpoint) (serial int) {
	serial = f.asked.Load().serial + 1
	f.asked.Store(&question{from, serial})
	select {
	case f.wake <- struct{}{}:
	default:
	}
	return serial
}

func (f *feed) look(ctx context.Context, dir string, progress hooks.Progress) answer {
	a := answer{question: *f.asked.Load()}
	notify := func(text string) { a.notices = append(a.notices, text) }
	a.overview, a.err = f.lookout.Look(ctx, hooks.Options{Dir: dir, Notify: notify, Progress: progress}, a.Viewpoint)
	return a
}

// followBoard is a command and not a goroutine of ours, so that a panic in it restores the terminal too.
func (m *model) followBoard() tea.Msg {
	for m.feed.lookout.Wait(m.ctx) {
		a := m.feed.look(m.ctx, m.dir, nil)
		m.send(outcome(func(m *model) tea.Cmd {
			m.take(a)
			return nil
		}))
	}
	return nil
}

func (m *model) viewpoint() hooks.Viewpoint {
	from := hooks.Viewpoint{
		Filter: m.filter.Filter, Words: m.filter.words, Rows: maps.Clone(m.rows), Reach: reach, Focus: m.selected, Everywhere: m.page == sessionsPage,
	}
	from.Backlog = m.page == backlogPage
	return from
}

// askIfMoved leaves most key presses to the cards that are here already.
func (m *model) askIfMoved() {
	asked := m.feed.asked.Load()
	now := m.viewpoint()
	others := asked.Words != now.Words || asked.Everywhere != now.Everywhere || !reflect.DeepEqual(asked.Filter, now.Filter)
	moved := others
	for i := range m.lanes {
		apart := m.lanes[i].Row(asked.Rows) - m.lanes[i].Row(now.Rows)
		moved = moved || max(apart, -apart) > reach/2
	}
	if moved {
		m.feed.ask(now)
	}
	if others || m.selected != "" && m.Cards[m.selected] == nil {
		m.awaited = m.feed.asked.Load().serial
	}
}

func (m *model) take(a answer) {
	m.warnings = nil
	m.answered = a.serial
	for _, text := range a.notices {
		if warning, is := strings.CutPrefix(text, "warning: "); !is {
			m.say(text)
		} else if !slices.Contains(m.warnings, warning) {
			m.warnings = append(m.warnings, warning)
		}
	}
	if a.err != nil {
		m.warnings = slices.Insert(m.warnings, 0, "The board is not up to date: "+a.err.Error())
		m.held = nil
		return
	}
	if news := a.overview.Notifications; m.Cards != nil && len(news) > len(m.Notifications) && !m.notice.failed {
		m.say(news[len(news)-1].Title + ": " + news[len(news)-1].Body)
	}
	m.Overview = a.overview
	m.drawn = map[pose][]string{}
	m.dropped = slices.DeleteFunc(m.dropped, func(p *placement) bool { return p.settledAt > 0 && p.settledAt <= a.serial })
	m.arrange()
	if m.detail != nil {
		m.detail.stale = true
	}
}

// followPullRequests asks gh when that is due. What it learns arrives with the next look.
func (m *model) followPullRequests(after time.Duration) tea.Cmd {
	if !m.Config.FollowPullRequests {
		return nil
	}
	return tea.Tick(after, func(time.Time) tea.Msg {
		m.feed.askingGitHub.Lock()
		defer m.feed.askingGitHub.Unlock()
		next := time.Minute
		p, err := hooks.Open(m.ctx, hooks.Options{Dir: m.dir, Notify: func(string) {}}) // a look reports the same
		if err == nil {
			next, err = p.RefreshPullRequests(m.ctx)
			p.Close()
		}
		return outcome(func(m *model) tea.Cmd {
			if err != nil {
				m.say("Pull requests: " + err.Error())
			}
			return m.followPullRequests(next)
		})
	})
}
