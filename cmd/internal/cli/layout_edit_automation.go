package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

// groupWord is how --on spells a group.
func groupWord(group schema.AutomationGroup) string {
	return map[schema.AutomationGroup]string{schema.GroupEnter: "enter", schema.GroupTurnEnd: "turn-end", schema.GroupExit: "exit"}[group]
}

func automationOptions(change *schema.AutomationChange) []*option {
	groups := namesOf(schema.AutomationGroups(), groupWord)
	priority := listOption(&change.Priorities, "priority", "run only for tasks of this `PRIORITY`", schema.ParsePriority)
	priority.choices = convert[string](schema.Priorities())
	return []*option{
		{flag: "on", usage: "when it runs, as a `TRIGGER`", choices: groups, parse: func(text string) error {
			word, err := chosen(strings.TrimPrefix(text, "on"), groups)
			if err == nil {
				change.Group = schema.AutomationGroups()[slices.Index(groups, word)]
			}
			return err
		}},
		{flag: "type", usage: "its `TYPE`", choices: convert[string](schema.AutomationTypes()), parse: func(text string) (err error) {
			change.Type, err = chosen(text, schema.AutomationTypes())
			return err
		}},
		boolOption(&change.Enabled, "enabled", "let it run; --enabled=false switches it off"),
		textOption(&change.Message, "message", "the `TEXT` to send to the agent").as(paragraphOption),
		choiceOption(&change.Mode, "mode", "the `MODE` of sending it", schema.MessageImmediate, schema.MessageDeferred),
		textOption(&change.Script, "script", "the shell `SCRIPT` to run").as(paragraphOption),
		countOption(&change.TimeoutMinutes, "timeout-minutes", "the `MINUTES` that the script may take"),
		textOption(&change.URL, "url", "the webhook's `URL`"),
		choiceOption(&change.Method, "method", "the webhook's `METHOD`", "POST", "GET", "PUT"),
		{flag: "header", usage: "a webhook's `HEADER`, as name: value; can be repeated, and no value removes it", parse: func(text string) error {
			name, value, found := strings.Cut(text, ":")
			name = strings.TrimSpace(name)
			if !found || name == "" {
				return errors.New(`write it as "Name: value"`)
			}
			if change.Headers == nil {
				change.Headers = map[string]string{}
			}
			change.Headers[name] = strings.TrimSpace(value)
			return nil
		}},
		textOption(&change.Title, "title", "the notification's `TITLE`"),
		textOption(&change.Body, "body", "the `BODY` of the webhook or notification").as(paragraphOption),
		textOption(&change.TargetColumn, "target-column", "the `COLUMN` to move the card to, if not the next").among(columnNames),
		textOption(&change.Condition, "condition", "run only if an agent judges that these `WORDS` hold"),
		listOption(&change.FinalLine, "final-line", "run only if the reply's last line matches `PATTERN`", asText[string]),
		countOption(&change.MaxRuns, "max-runs", "the greatest `NUMBER` of runs for one task"),
		priority,
		listOption(&change.Labels, "label", "run only for tasks with this `LABEL`", asText[schema.Label]),
	}
}

func automationName(a hooks.Automation) string { return a.Row.Name }

func automationsIn(p *hooks.Project, args []string) []hooks.Automation {
	if len(args) == 0 {
		return nil
	}
	rows, _ := p.Automations(args[0]) // the command reports a wrong column
	return rows
}

func automationCells(a hooks.Automation) []string {
	row := a.Row
	notes := []string{}
	if !row.Enabled {
		notes = append(notes, "off")
	}
	if a.Unapproved {
		notes = append(notes, needsApproval)
	}
	if len(row.Filter.Labels)+len(row.Filter.Priorities)+len(row.Condition.Patterns)+len(row.Condition.Agent)+row.MaxRuns > 0 {
		notes = append(notes, "guarded")
	}
	does := cmp.Or(row.Message, row.Script, row.URL, row.Title, row.PromptTemplate)
	if row.Type == schema.AutomationMove {
		does = cmp.Or(row.TargetColumn, "the next column")
	}
	return []string{a.Column, groupWord(a.On), row.Name, string(row.Type), strings.Join(notes, ", "), does}
}

// askForRow asks for the type unless the flags imply it, and then for what that type needs.
func askForRow(f *layoutForm, change *schema.AutomationChange) error {
	if change.ImpliedType() == "" {
		if err := f.require("type"); err != nil {
			return err
		}
	}
	kind := change.ImpliedType()
	switch {
	case kind == schema.AutomationMove:
		return f.offer("target-column", "final-line")
	case kind.RequiredKey() != "":
		if err := f.require(kind.RequiredKey()); err != nil {
			return err
		}
	}
	return f.offer("on")
}

func (a *app) automationCommand() *cobra.Command {
	var change schema.AutomationChange
	var place schema.Place
	noun := layoutNoun[hooks.Automation]{
		app: a, name: "automation", describe: automationName, place: &place,
		within: []operand{{name: "COLUMN", question: "Which column?", among: columnNames}},
		among:  func(p *hooks.Project, args []string) []string { return namesOf(automationsIn(p, args), automationName) },
		siblings: func(p *hooks.Project, args []string) []string {
			rows := automationsIn(p, args)
			if at := slices.IndexFunc(rows, func(row hooks.Automation) bool { return strings.EqualFold(row.Row.Name, args[1]) }); at >= 0 {
				group := rows[at].On
				rows = slices.DeleteFunc(rows, func(row hooks.Automation) bool { return row.On != group })
			}
			return namesOf(rows, automationName)
		},
	}
	return noun.group("List and edit what columns do when a card enters, ends a turn or leaves",
		noun.list(" [COLUMN]", func(p *hooks.Project, args []string) ([]hooks.Automation, error) {
			return p.Automations(strings.Join(args, ""))
		}, automationCells),
		noun.add(layoutVerb[hooks.Automation]{
			long: "Add an automation to a column. --type can be left out where --message, --script, --url, --title or\n" +
				"--target-column implies it. It runs on enter, or at a turn's end if it moves the card or has --final-line.",
			example: `"Code Review" Review --on enter --message "/code-review {{baseBranch}}"`, options: automationOptions(&change),
			ask: func(f *layoutForm) error { return askForRow(f, &change) },
			do: func(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
				change.Name = schema.To(args[1])
				return p.AddAutomation(args[0], change, place)
			},
		}),
		noun.edit(layoutVerb[hooks.Automation]{
			example: `"Code Review" Review --enabled=false`,
			options: append([]*option{textOption(&change.Name, "name", "its new `NAME`")}, automationOptions(&change)...),
			do: func(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
				return p.EditAutomation(args[0], args[1], change)
			},
		}),
		noun.remove(layoutVerb[hooks.Automation]{
			example: `"Code Review" Review`,
			do: func(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
				return p.RemoveAutomation(args[0], args[1])
			},
		}),
		noun.reorder(layoutVerb[hooks.Automation]{
			example: `"Code Review" Review --after Lint`,
			do: func(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
				return p.MoveAutomation(args[0], args[1], place)
			},
		}),
	)
}
