package demo

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Agent is the demo's scripted agent. It is an ordinary custom agent: it gets
// a prompt, works in its folder, and reports with `kangentic activity`.
type Agent struct {
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer
}

// Run commits a file, and then echoes each message until its input ends.
func (a Agent) Run(ctx context.Context, prompt string) error {
	fmt.Fprintf(a.Stdout, "I am the demo's scripted agent, not a model. My task:\n%s\n", prompt)
	if err := a.commitGreeting(ctx, prompt); err != nil {
		return err
	}
	if err := a.reply(ctx, "Committed GREETING.md. (scripted)"); err != nil {
		return err
	}
	messages := bufio.NewScanner(a.Stdin)
	for messages.Scan() {
		if err := a.reply(ctx, fmt.Sprintf("You said %q. (scripted)", messages.Text())); err != nil {
			return err
		}
	}
	return messages.Err()
}

func (a Agent) commitGreeting(ctx context.Context, prompt string) error {
	greeting := "Hello from the scripted demo agent. It was asked:\n\n" + prompt + "\n"
	if err := os.WriteFile("GREETING.md", []byte(greeting), 0o666); err != nil {
		return err
	}
	if err := a.exec(ctx, "git", "add", "GREETING.md"); err != nil {
		return err
	}
	return a.exec(ctx, "git", "commit", "--quiet", "--allow-empty", "--message", "Add a greeting (scripted demo agent)")
}

// reply ends a turn.
func (a Agent) reply(ctx context.Context, text string) error {
	fmt.Fprintf(a.Stdout, "%s\n> ", text)
	return a.exec(ctx, "kangentic", "activity", "done", "--message", text)
}

func (a Agent) exec(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout = a.Stdout
	cmd.Stderr = a.Stderr
	return cmd.Run()
}
