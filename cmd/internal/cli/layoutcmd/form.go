package layoutcmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

// form asks, a question at a time, for what a command line left out.
// Without a terminal, each question is wrong usage instead.
type form struct {
	ctx     context.Context
	env     *env.Env
	project *hooks.Project
	args    []string
	options []*option
	// asked is set once a question has been shown.
	asked bool
}

func (f *form) show(field huh.Field) error {
	if err := f.project.LayoutEditable(); err != nil {
		return err
	}
	f.asked = true
	return f.env.Prompt(f.ctx, field)
}

// pick asks for one of the choices.
func pick[T comparable](f *form, title string, choices []T, label func(T) string) (T, error) {
	var picked T
	if len(choices) == 0 {
		return picked, errors.New("there is nothing to choose from; add one first")
	}
	options := make([]huh.Option[T], len(choices))
	for i, choice := range choices {
		options[i] = huh.NewOption(schema.OneLine(label(choice)), choice)
	}
	picked = choices[0]
	list := huh.NewSelect[T]().Title(title).Options(options...).Value(&picked)
	const tallest = 16 // a list that outgrows the terminal pushes its question off the screen
	if len(options) >= tallest {
		list.Height(tallest)
	}
	err := f.show(list)
	return picked, err
}

// write asks for free text.
func (f *form) write(title string, kind optionKind, validate func(string) error) (string, error) {
	var answer string
	var field huh.Field
	if kind == paragraphOption {
		field = huh.NewText().Title(title).Validate(validate).Value(&answer)
	} else {
		field = huh.NewInput().Title(title).Validate(validate).Value(&answer)
	}
	err := f.show(field)
	return answer, err
}

func nameOrUnset(name string) string { return cmp.Or(name, "(not set)") }

func acceptAny(string) error { return nil }

func refuseBlank(text string) error {
	if strings.TrimSpace(text) == "" {
		return errors.New("this cannot be empty")
	}
	return nil
}

// askForOperands asks for the arguments that are missing.
func (f *form) askForOperands(operands []operand) error {
	for _, missing := range operands[len(f.args):] {
		answer, err := f.askForOperand(missing)
		if err != nil {
			return err
		}
		f.args = append(f.args, answer)
	}
	return nil
}

func (f *form) askForOperand(o operand) (string, error) {
	if o.choices == nil {
		return f.write(o.question, lineOption, refuseBlank)
	}
	return pick(f, o.question, o.choices(f.project, f.args), nameOrUnset)
}

// askForOption returns what the person gives for an option. It may be empty unless required.
func (f *form) askForOption(o *option, required bool) (string, error) {
	title := questionFrom(o.help)
	choices := o.choices
	if o.suggest != nil {
		choices = o.suggest(f.project, f.args)
	}
	switch {
	case len(choices) > 0 && required:
		return pick(f, title, choices, nameOrUnset)
	case len(choices) > 0:
		return pick(f, title, append([]string{""}, choices...), nameOrUnset)
	case required:
		return f.write(title, o.kind, refuseBlank)
	}
	return f.write(title, o.kind, acceptAny)
}

// questionFrom turns a flag's help, such as "its `TYPE`; and more", into "Its type".
func questionFrom(help string) string {
	help, _, _ = strings.Cut(help, ";")
	help = strings.ReplaceAll(help, "`", "")
	return strings.ToUpper(help[:1]) + strings.ToLower(help[1:])
}

// option returns the option of a flag that the command must have.
func (f *form) option(flag string) *option {
	at := slices.IndexFunc(f.options, func(o *option) bool { return o.flag == flag })
	return f.options[at]
}

// require asks for a flag that the command cannot do without.
func (f *form) require(flag string) error {
	o := f.option(flag)
	if o.given {
		return nil
	}
	if !f.env.CanAsk() {
		return usage.Errorf("--%s is missing", flag)
	}
	answer, err := f.askForOption(o, true)
	if err != nil {
		return err
	}
	return o.Set(answer)
}

// offer asks for optional flags too, if the form is open anyway.
func (f *form) offer(flags ...string) error {
	if !f.asked {
		return nil
	}
	for _, flag := range flags {
		o := f.option(flag)
		if o.given {
			continue
		}
		answer, err := f.askForOption(o, false)
		if err != nil {
			return err
		}
		if answer == "" {
			continue
		}
		if err := o.Set(answer); err != nil {
			return err
		}
	}
	return nil
}

// requireChange asks what to change, unless a flag says so. The ignored flags change nothing by themselves.
func (f *form) requireChange(ignored ...string) error {
	var changes []*option
	for _, o := range f.options {
		if slices.Contains(ignored, o.flag) {
			continue
		}
		if o.given {
			return nil
		}
		changes = append(changes, o)
	}
	if !f.env.CanAsk() {
		return usage.Errorf("nothing to change; give a flag such as --%s", changes[0].flag)
	}
	o, err := pick(f, "Change what?", changes, flagOf)
	if err != nil {
		return err
	}
	answer, err := f.askForOption(o, false)
	if err != nil {
		return err
	}
	return o.Set(answer)
}

// requirePlace asks where among its siblings an entry goes, unless a flag says so.
func (f *form) requirePlace(place *schema.Place, siblings []string) error {
	if place.Anchor != "" {
		return nil
	}
	if !f.env.CanAsk() {
		return usage.Errorf("say where, with --before or --after")
	}
	var places []schema.Place
	for _, name := range siblings {
		places = append(places, schema.Place{Anchor: name})
	}
	if len(siblings) > 0 {
		places = append(places, schema.Place{Anchor: siblings[len(siblings)-1], After: true})
	}
	picked, err := pick(f, "Put it where?", places, describePlace)
	if err != nil {
		return err
	}
	*place = picked
	return nil
}

func describePlace(place schema.Place) string {
	if place.After {
		return "after " + place.Anchor
	}
	return "before " + place.Anchor
}
