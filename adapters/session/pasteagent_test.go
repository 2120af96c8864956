//go:build linux || darwin

package session_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"kangentic/adapters/session"
	"kangentic/schema"
)

// pasteAgent is a full-screen agent in miniature. It swallows as many Enters
// as it is told to, and answers each submission by quoting it.
func pasteAgent(ctx context.Context, args []string) error {
	store, task := session.Open(args[0]), schema.TaskID(os.Getenv(session.EnvTaskID))
	swallow, _ := strconv.Atoi(args[1])
	if _, err := term.MakeRaw(0); err != nil {
		return err
	}
	fmt.Print("\x1b[?2004h> ")
	if err := store.Report(ctx, task, session.ActivityDone, "ready"); err != nil {
		return err
	}
	var box string
	for in := bufio.NewReader(os.Stdin); ; {
		typed, err := in.ReadString('\r')
		if err != nil {
			return err
		}
		box += strings.TrimSuffix(typed, "\r")
		swallow--
		if swallow >= 0 {
			continue
		}
		if err := store.Report(ctx, task, session.ActivityDone, strconv.Quote(box)); err != nil {
			return err
		}
		box = ""
	}
}
