// Package tui is the live board. Like the other front ends it only calls hooks and draws.
package tui

import (
	"context"
	"errors"
	"slices"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/hooks"
	"kangentic/schema"
)

// framesPerSecond keeps the wait for the next frame well within 16 ms. No frame is drawn while nothing changes.
const framesPerSecond = 120

// Run shows the board of the repository around dir until the person quits.
func Run(ctx context.Context, dir string, starting hooks.Progress) error {
	// Ctrl-C in an editor or a shortcut is for that program. Bubble Tea handles the signals that are for us.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	m, err := newModel(ctx, dir, starting)
	if err != nil {
		return err
	}
	defer m.feed.lookout.Close()
	defer func() {
		cancel()
		m.feed.askingGitHub.Lock() // so that gh has ended
	}()
	if _, err := m.program().Run(); !errors.Is(err, tea.ErrInterrupted) {
		return err
	}
	return nil
}

func (m *model) program(options ...tea.ProgramOption) *tea.Program {
	program := tea.NewProgram(m, append(options, tea.WithFPS(framesPerSecond))...)
	m.send = program.Send
	return program
}

// page is what fills the screen under any dialog.
type page int

const (
	boardPage page = iota
	backlogPage
	sessionsPage
	inboxPage
)

type model struct {
	ctx  context.Context
	dir  string
	send func(tea.Msg)
	feed *feed
	hooks.Overview
	warnings []string

	width, height int
	theme
	spinner  spinner.Model
	spinning bool
	drawn    map[pose][]string
	// targets are what the mouse can hit in the last frame.
	targets []target

	page page
	cursor
	filter  filter
	listRow int
	detail  *detail
	dialog  dialog
	notice  notice
	jobs    jobs
	typeAhead
	// leaving is set from a quit until the jobs have ended.
	leaving bool
}

// A dialog takes the keyboard until it is closed.
type dialog interface {
	update(m *model, msg tea.Msg) tea.Cmd
	// view returns its lines, or none if it lives in the key bar.
	view(m *model, width, height int) []string
	bar(m *model) string
}

// outcome is work done elsewhere, to be taken into the model. It is the only message of ours.
type outcome func(*model) tea.Cmd

func newModel(ctx context.Context, dir string, starting hooks.Progress) (*model, error) {
	m := &model{ctx: ctx, dir: dir, theme: newTheme(true, ansi.WcWidth), spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))}
	m.spinner.Spinner.FPS = time.Second / 8
	m.cursor = cursor{rows: map[schema.ColumnID]int{}, tops: map[schema.ColumnID]int{}}
	var err error
	if m.feed, err = newFeed(m.viewpoint()); err != nil {
		return nil, err
	}
	// The first look comes before the screen is taken, so that its failure reads like any command's.
	first := m.feed.look(ctx, dir, starting)
	if first.err != nil {
		m.feed.lookout.Close()
		return nil, first.err
	}
	m.take(first)
	m.startOnACard()
	return m, nil
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.followBoard, m.followPullRequests(0), m.animate())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmds := m.inOrder(msg)
	if m.leaving && m.jobs.running == 0 {
		return m, tea.Quit
	}
	return m, tea.Batch(append(cmds, m.animate(), m.loadDetail())...)
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case outcome:
		return msg(m)
	case tea.WindowSizeMsg:
		m.width = msg.Width
		m.height = msg.Height
		return nil
	case tea.BackgroundColorMsg:
		m.theme = newTheme(msg.IsDark(), m.measure)
		clear(m.drawn)
	case tea.ModeReportMsg:
		// Bubble Tea changes how it measures emoji on this answer, and the borders line up only if we agree.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			m.measure = ansi.GraphemeWidth
			clear(m.drawn)
		}
	case spinner.TickMsg:
		var next tea.Cmd
		m.spinning = m.hasMotion()
		if m.spinning {
			m.spinner, next = m.spinner.Update(msg)
		}
		return next
	case tea.KeyPressMsg:
		if m.notice.failed || m.jobs.running == 0 {
			m.notice = notice{}
		}
		if m.dialog == nil {
			return m.press(msg)
		}
	case tea.MouseMsg:
		if m.dialog == nil {
			return m.point(msg)
		}
	}
	if m.dialog != nil {
		return m.dialog.update(m, msg)
	}
	return nil
}

// animate starts the spinner's clock, which runs only while something moves.
func (m *model) animate() tea.Cmd {
	if m.spinning || !m.hasMotion() {
		return nil
	}
	m.spinning = true
	return m.spinner.Tick
}

func (m *model) hasMotion() bool {
	for _, card := range m.Cards {
		if moves(card) {
			return true
		}
	}
	return m.jobs.running > 0 || m.page == sessionsPage && slices.ContainsFunc(m.Sessions, func(s hooks.SessionPointer) bool { return isWorking(s.State) })
}

func isWorking(state schema.SessionState) bool {
	return state == schema.SessionRunning || state == schema.SessionStarting
}

func (m *model) quit() tea.Cmd {
	if m.leaving || m.jobs.running == 0 {
		return tea.Quit
	}
	m.leaving = true
	m.say("Finishing what you began; q again leaves at once.")
	return nil
}

func (m *model) open(to page) tea.Cmd {
	if to != m.page {
		m.page = to
		m.listRow = 0
		m.carried = nil
		m.closeDetail()
	}
	return nil
}
