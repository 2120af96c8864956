package demo

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
)

// Agent is the demo's scripted agent. It is an ordinary custom agent: it gets
// a prompt, works in its folder, and reports with `kangentic activity`.
func Agent(ctx context.Context, prompt string) error {
	fmt.Printf("I am the demo's scripted agent, not a model. My task:\n%s\n", prompt)
	if err := os.WriteFile("GREETING.md", []byte("Hello from the scripted demo agent. It was asked:\n\n"+prompt+"\n"), 0o666); err != nil {
		return err
	}
	for _, args := range [][]string{{"add", "GREETING.md"}, {"commit", "--quiet", "--allow-empty", "--message", "Add a greeting (scripted demo agent)"}} {
		if err := run(ctx, "git", args...); err != nil {
			return err
		}
	}
	reply := "Committed GREETING.md. (scripted)"
	for messages := bufio.NewScanner(os.Stdin); ; reply = fmt.Sprintf("You said %q. (scripted)", messages.Text()) {
		fmt.Printf("%s\n> ", reply)
		if err := run(ctx, "kangentic", "activity", "done", "--message", reply); err != nil {
			return err
		}
		if !messages.Scan() {
			return messages.Err()
		}
	}
}

func run(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
