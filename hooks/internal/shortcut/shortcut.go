// Package shortcut runs the layout's shortcuts: commands that a person starts for a task.
package shortcut

import (
	"context"
	"fmt"
	"io"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

// Service runs shortcuts.
type Service struct {
	Board     Board
	Consent   Consent
	Variables Variables
	Layout    *layout.State
}

// Run runs a shortcut's command for a task, in its worktree if it has one.
func (s *Service) Run(ctx context.Context, name, taskName string, in io.Reader, out, errOut io.Writer) error {
	shortcut, err := s.Consent.FindShortcut(name)
	if err != nil {
		return err
	}
	if !s.Layout.Allows(layout.ShortcutRisk(shortcut)) {
		return schema.Unapproved.Errorf("",
			"shortcut %q came through git and is not approved; %s shows its command and asks",
			shortcut.Label, schema.OpApply.Action())
	}
	task, err := s.Board.Find(ctx, taskName)
	if err != nil {
		return err
	}
	values, err := s.Variables.Of(ctx, task.Card)
	if err != nil {
		return err
	}
	script := automation.Script{Template: shortcut.Command, Variables: values, Dir: values["cwd"]}
	if err := script.RunAttached(in, out, errOut); err != nil {
		return fmt.Errorf("shortcut %q: %w", shortcut.Label, err)
	}
	return nil
}
