package hooks

import (
	"context"
	"fmt"
	"io"
	"strings"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/schema"
)

func (p *Project) findShortcut(name string) (schema.Shortcut, error) {
	var labels []string
	for _, shortcut := range p.layout.Layout.Shortcuts {
		labels = append(labels, shortcut.Label)
		if strings.EqualFold(shortcut.Label, name) || shortcut.ID == name && name != "" {
			return shortcut, nil
		}
	}
	if nearest := schema.Nearest(name, labels); len(nearest) > 0 {
		return schema.Shortcut{}, fmt.Errorf("no shortcut %q; did you mean %q?", name, nearest[0])
	}
	return schema.Shortcut{}, fmt.Errorf("no shortcut %q; `kangentic shortcut list` shows them", name)
}

// RunShortcut runs a shortcut's command for a task, in its worktree if it has one.
func (p *Project) RunShortcut(ctx context.Context, name, taskName string, in io.Reader, out, errOut io.Writer) error {
	shortcut, err := p.findShortcut(name)
	if err != nil {
		return err
	}
	if !p.layout.Allows(layout.ShortcutRisk(shortcut)) {
		return fmt.Errorf("shortcut %q came through git and is not approved; `kangentic apply` shows its command and asks", shortcut.Label)
	}
	task, err := p.find(ctx, taskName)
	if err != nil {
		return err
	}
	variables, err := p.variablesOf(ctx, task.Card)
	if err != nil {
		return err
	}
	script := automation.Script{Template: shortcut.Command, Variables: variables, Dir: variables["cwd"]}
	if err := script.RunAttached(in, out, errOut); err != nil {
		return fmt.Errorf("shortcut %q: %w", shortcut.Label, err)
	}
	return nil
}
