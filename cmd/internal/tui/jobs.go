package tui

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
	"kangentic/schema"
)

// job is an operation that runs beside the screen, since a move can take as long as an init script.
type job struct {
	// task orders the job after that task's earlier ones. One with no task comes after all.
	task schema.TaskID
	// dir is another project's folder, for a job there.
	dir string
	// changesCursor holds keys back until its effect is on the board.
	changesCursor bool
	// do returns what to tell the person.
	do   func(context.Context, *hooks.Project) (string, error)
	then func(*model, error) tea.Cmd
}

type jobs struct {
	running int
	// latest closes when a task's last job has ended.
	latest map[schema.TaskID]chan struct{}
}

// enqueue returns what the job must wait for, and what it closes.
func (j *jobs) enqueue(task schema.TaskID) (before []chan struct{}, done chan struct{}) {
	j.running++
	if j.running == 1 {
		j.latest = map[schema.TaskID]chan struct{}{}
	}
	for other, ended := range j.latest {
		if task == "" || other == "" || other == task {
			before = append(before, ended)
		}
	}
	j.latest[task] = make(chan struct{})
	return before, j.latest[task]
}

// prepare returns the job's work, which is for any goroutine.
func (m *model) prepare(j job) func() outcome {
	before, done := m.jobs.enqueue(j.task)
	if j.changesCursor {
		m.unsettling++
	}
	ctx := m.ctx
	dir := cmp.Or(j.dir, m.dir)
	return func() outcome {
		defer close(done)
		for _, ended := range before {
			<-ended
		}
		var notices []string
		var said string
		p, err := hooks.Open(ctx, hooks.Options{Dir: dir, Writes: true, Notify: func(text string) { notices = append(notices, text) }})
		if err == nil {
			said, err = j.do(ctx, p)
			p.Close()
		}
		return func(m *model) tea.Cmd {
			m.jobs.running--
			if j.changesCursor {
				m.settle(err)
			}
			m.report(said, notices, err)
			if j.then == nil {
				return nil
			}
			return j.then(m, err)
		}
	}
}

func (m *model) start(j job) tea.Cmd {
	work := m.prepare(j)
	return func() tea.Msg { return work() }
}

// startOnTerminal hands the terminal to a job: an agent, an editor or a shortcut.
func (m *model) startOnTerminal(j job) tea.Cmd {
	lent := &lentTerminal{work: m.prepare(j)}
	return tea.Exec(lent, func(err error) tea.Msg {
		if lent.ended == nil { // the terminal could not be released, so there is no going on with it
			return tea.QuitMsg{}
		}
		return outcome(func(m *model) tea.Cmd {
			cmd := lent.ended(m)
			if err == nil {
				return cmd
			}
			return tea.Quit
		})
	})
}

// startOnNetwork is for a job whose git may ask for a password, or hang.
func (m *model) startOnNetwork(doing string, task schema.TaskID, do func(context.Context, *hooks.Project) (string, error)) tea.Cmd {
	return m.startOnTerminal(job{task: task, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		fmt.Println(doing + "; Ctrl-C gives up.")
		return do(ctx, p)
	}})
}

// lentTerminal is a tea.ExecCommand. Its job uses the process's own standard files.
type lentTerminal struct {
	work  func() outcome
	ended outcome
}

func (t *lentTerminal) Run() error {
	t.ended = t.work()
	return nil
}
func (*lentTerminal) SetStdin(io.Reader)  {}
func (*lentTerminal) SetStdout(io.Writer) {}
func (*lentTerminal) SetStderr(io.Writer) {}

// notice is the last thing that the board had to say. It stays until a key is pressed.
type notice struct {
	text   string
	failed bool
}

func (m *model) say(text string) { m.notice = notice{text: oneLine(text)} }

func (m *model) report(said string, notices []string, err error) {
	notices = slices.DeleteFunc(notices, func(text string) bool { return slices.Contains(m.warnings, strings.TrimPrefix(text, "warning: ")) })
	if err != nil {
		said = err.Error() + "."
		m.leaving = false // the person must see it
	}
	if text := strings.TrimSpace(strings.Join(slices.Insert(notices, 0, said), " ")); text != "" && (err != nil || !m.notice.failed) {
		m.say(text)
		m.notice.failed = err != nil
	}
}
