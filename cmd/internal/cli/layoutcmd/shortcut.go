package layoutcmd

import (
	"context"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

type shortcutOptions struct {
	change schema.ShortcutChange
	place  schema.Place
}

// NewShortcut returns `shortcut` and the commands below it.
func NewShortcut(e *env.Env) *cobra.Command {
	opts := &shortcutOptions{}
	shortcut := noun[hooks.Shortcut]{
		env:      e,
		name:     "shortcut",
		nameOf:   shortcutLabel,
		names:    shortcutLabels,
		siblings: shortcutLabels,
		place:    &opts.place,
	}
	cmd := shortcut.group("List, edit and run shortcuts: shell commands for a task",
		listing[hooks.Shortcut]{entries: shortcuts, cells: shortcutCells})
	cmd.AddCommand(
		shortcut.add(verb[hooks.Shortcut]{
			example: `"Open editor" --command 'code {{cwd}}'`,
			options: opts.flags(),
			ask:     func(f *form) error { return f.require("command") },
			run:     opts.add,
		}),
		shortcut.edit(verb[hooks.Shortcut]{
			example: `"Open editor" --command 'zed {{cwd}}'`,
			options: append([]*option{textOption(&opts.change.Label, "label", "its new `LABEL`")}, opts.flags()...),
			run:     opts.edit,
		}),
		shortcut.remove(verb[hooks.Shortcut]{example: `"Open editor"`, run: removeShortcut}),
		shortcut.reorder(verb[hooks.Shortcut]{example: `"Open editor" --after Test`, run: opts.reorder}),
		newShortcutRun(e),
	)
	return cmd
}

func (o *shortcutOptions) flags() []*option {
	return []*option{
		textOption(&o.change.Command, "command", "the shell `COMMAND` to run"),
		textOption(&o.change.Icon, "icon", "the `NAME` of a Lucide icon"),
		choiceOption(&o.change.Display, "display", "the `PLACE` where a front end offers it",
			schema.DisplayBoth, schema.DisplayHeader, schema.DisplayMenu),
	}
}

func (o *shortcutOptions) add(_ context.Context, p *hooks.Project, args []string) (hooks.Shortcut, error) {
	o.change.Label = schema.To(args[0])
	return p.AddShortcut(o.change, o.place)
}

func (o *shortcutOptions) edit(_ context.Context, p *hooks.Project, args []string) (hooks.Shortcut, error) {
	return p.EditShortcut(args[0], o.change)
}

func (o *shortcutOptions) reorder(_ context.Context, p *hooks.Project, args []string) (hooks.Shortcut, error) {
	return p.MoveShortcut(args[0], o.place)
}

func removeShortcut(_ context.Context, p *hooks.Project, args []string) (hooks.Shortcut, error) {
	return p.RemoveShortcut(args[0])
}

func shortcuts(p *hooks.Project, _ []string) ([]hooks.Shortcut, error) { return p.Shortcuts(), nil }

func shortcutLabel(shortcut hooks.Shortcut) string { return shortcut.Label }

func shortcutLabels(p *hooks.Project, _ []string) []string {
	return namesOf(p.Shortcuts(), shortcutLabel)
}

func shortcutCells(shortcut hooks.Shortcut) []string {
	note := ""
	if shortcut.Unapproved {
		note = needsApproval
	}
	return []string{shortcut.Label, note, shortcut.Command}
}
