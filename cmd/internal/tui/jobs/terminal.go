package jobs

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
)

// onTerminal returns the command that leaves the screen, does the work, and takes the screen again.
func onTerminal(work func() Ended) tea.Cmd {
	command := &terminalCommand{work: work}
	return tea.Exec(command, func(err error) tea.Msg {
		if !command.ran { // the terminal could not be released, so the board cannot go on
			return tea.QuitMsg{}
		}
		ended := command.ended
		ended.TerminalLost = err != nil
		return ended
	})
}

// terminalCommand is a tea.ExecCommand. Its work uses the process's own standard files.
type terminalCommand struct {
	work  func() Ended
	ran   bool
	ended Ended
}

func (c *terminalCommand) Run() error {
	c.ended = c.work()
	c.ran = true
	return nil
}

func (*terminalCommand) SetStdin(io.Reader)  {}
func (*terminalCommand) SetStdout(io.Writer) {}
func (*terminalCommand) SetStderr(io.Writer) {}

// onNetwork puts a job on the terminal because its git may ask for a password, or hang.
func onNetwork(doing string, job Job) Job {
	do := job.Do
	job.OnTerminal = true
	job.Do = func(ctx context.Context, p *hooks.Project) (string, error) {
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
		defer stop()
		fmt.Println(doing + "; Ctrl-C gives up.")
		return do(ctx, p)
	}
	return job
}

func awaitEnter(why string) {
	fmt.Print("\n" + why + "Press Enter to return to the board. ")
	_, _ = bufio.NewReader(os.Stdin).ReadString('\n') // the end of the input returns to the board too
}
