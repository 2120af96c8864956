package layoutcmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

type profileOptions struct {
	change schema.ProfileChange
	column schema.Update[string]
	place  schema.Place
}

// NewProfile returns `profile` and the commands below it.
func NewProfile(e *env.Env) *cobra.Command {
	opts := &profileOptions{}
	profile := noun[schema.Profile]{
		env:      e,
		name:     "profile",
		nameOf:   profileName,
		names:    profileNames,
		siblings: profileNames,
		place:    &opts.place,
	}
	table := &profileTable{}
	cmd := profile.group("List and edit profiles: sets of agent settings for several columns",
		listing[schema.Profile]{entries: table.load, cells: table.cells})
	cmd.AddCommand(
		profile.add(verb[schema.Profile]{
			example: "Cheap --column Executing --model haiku",
			options: opts.flags(),
			ask:     opts.askForNew,
			run:     opts.add,
		}),
		profile.edit(verb[schema.Profile]{
			long:    "Change a profile, one column at a time. A setting with an empty value follows the column again.",
			example: "Cheap --column Planning --effort low --reset model",
			options: append([]*option{textOption(&opts.change.Name, "name", "its new `NAME`")}, opts.flags()...),
			ask:     opts.askForChange,
			run:     opts.edit,
		}),
		profile.remove(verb[schema.Profile]{example: "Cheap", run: removeProfile}),
		profile.reorder(verb[schema.Profile]{example: "Cheap --before Thorough", run: opts.reorder}),
	)
	return cmd
}

func (o *profileOptions) flags() []*option {
	own := []*option{
		textOption(&o.change.Description, "description", "what the profile is for, as `TEXT`"),
		textOption(&o.column, "column", "the `COLUMN` that the agent settings are for").suggesting(columnNames),
	}
	settings := agentFlags(&o.change.AgentChange)
	return slices.Concat(own, settings, []*option{resetOption(settings)})
}

// resetOption is --reset, which takes the name of one of the settings.
func resetOption(settings []*option) *option {
	names := namesOf(settings, flagOf)
	reset := func(text string) error {
		name, err := parseChoice(text, names)
		if err != nil {
			return err
		}
		settings[slices.Index(names, name)].reset()
		return nil
	}
	return &option{
		flag:    "reset",
		help:    "a `SETTING` that takes its default instead of the column's value",
		choices: names,
		parse:   reset,
	}
}

func (o *profileOptions) askForNew(f *form) error {
	if err := f.offer("description"); err != nil {
		return err
	}
	return o.askForColumn(f)
}

func (o *profileOptions) askForChange(f *form) error {
	if err := f.requireChange("column"); err != nil {
		return err
	}
	return o.askForColumn(f)
}

// askForColumn asks only if an agent setting changes, since each of those is for one column.
func (o *profileOptions) askForColumn(f *form) error {
	if o.change.AgentChange == (schema.AgentChange{}) {
		return nil
	}
	return f.require("column")
}

func (o *profileOptions) add(_ context.Context, p *hooks.Project, args []string) (schema.Profile, error) {
	o.change.Name = schema.To(args[0])
	return p.AddProfile(o.column.Value, o.change, o.place)
}

func (o *profileOptions) edit(_ context.Context, p *hooks.Project, args []string) (schema.Profile, error) {
	return p.EditProfile(args[0], o.column.Value, o.change)
}

func (o *profileOptions) reorder(_ context.Context, p *hooks.Project, args []string) (schema.Profile, error) {
	return p.MoveProfile(args[0], o.place)
}

func removeProfile(_ context.Context, p *hooks.Project, args []string) (schema.Profile, error) {
	return p.RemoveProfile(args[0])
}

func profileName(profile schema.Profile) string { return profile.Name }

func profileNames(p *hooks.Project, _ []string) []string {
	layout, _ := p.Layout()
	return namesOf(layout.Profiles, profileName)
}

// profileTable keeps the layout's columns, since a profile knows them only by id.
type profileTable struct{ columns []schema.Column }

func (t *profileTable) load(p *hooks.Project, _ []string) ([]schema.Profile, error) {
	layout, _ := p.Layout()
	t.columns = layout.Columns
	if layout.Profiles == nil {
		return []schema.Profile{}, nil // so that JSON has a list, and not null
	}
	return layout.Profiles, nil
}

func (t *profileTable) cells(profile schema.Profile) []string {
	var changed []string
	for _, column := range t.columns {
		if profile.Columns[column.ID] != (schema.ProfileColumn{}) {
			changed = append(changed, column.Name)
		}
	}
	return []string{profile.Name, strings.Join(changed, ", "), profile.Description}
}
