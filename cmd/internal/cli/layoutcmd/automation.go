package layoutcmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/sessioncmd"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

type automationOptions struct {
	change schema.AutomationChange
	place  schema.Place
}

// NewAutomation returns `automation` and the commands below it.
func NewAutomation(e *env.Env) *cobra.Command {
	opts := &automationOptions{}
	automation := noun[hooks.Automation]{
		env:      e,
		name:     "automation",
		nameOf:   automationName,
		within:   []operand{{name: "COLUMN", question: "Which column?", choices: columnNames}},
		names:    automationNames,
		siblings: namesWithSameTrigger,
		place:    &opts.place,
	}
	runs := sessioncmd.NewRuns(e)
	runs.Example = "  kangentic automation runs k3f9"
	cmd := automation.group("List and edit what columns do when a card enters, ends a turn or leaves",
		listing[hooks.Automation]{entries: automations, cells: automationCells})
	cmd.AddCommand(
		automation.add(verb[hooks.Automation]{
			long: "Add an automation to a column. " +
				"--type can be left out where --message, --script, --url, --title or\n" +
				"--target-column implies it. " +
				"It runs on enter, or at a turn's end if it moves the card or has --final-line.",
			example: `"Code Review" Review --on enter --message "/code-review {{baseBranch}}"`,
			options: opts.flags(),
			ask:     opts.askForNew,
			run:     opts.add,
		}),
		automation.edit(verb[hooks.Automation]{
			example: `"Code Review" Review --enabled=false`,
			options: append([]*option{textOption(&opts.change.Name, "name", "its new `NAME`")}, opts.flags()...),
			run:     opts.edit,
		}),
		automation.remove(verb[hooks.Automation]{example: `"Code Review" Review`, run: removeAutomation}),
		automation.reorder(verb[hooks.Automation]{example: `"Code Review" Review --after Lint`, run: opts.reorder}),
		newAutomationRun(e),
		runs,
	)
	return cmd
}

func (o *automationOptions) flags() []*option {
	change := &o.change
	trigger := &option{flag: "on", help: "when it runs, as a `TRIGGER`", parse: o.setTrigger}
	trigger.choices = triggers()
	kind := &option{flag: "type", help: "its `TYPE`", parse: o.setType}
	kind.choices = usage.Words(schema.AutomationTypes())
	header := &option{
		flag:  "header",
		help:  "a webhook's `HEADER`, as name: value; can be repeated, and no value removes it",
		parse: o.addHeader,
	}
	priority := listOption(&change.Priorities, "priority", "run only for tasks of this `PRIORITY`",
		schema.ParsePriority)
	priority.choices = usage.Words(schema.Priorities())
	return []*option{
		trigger,
		kind,
		boolOption(&change.Enabled, "enabled", "let it run; --enabled=false switches it off"),
		textOption(&change.Message, "message", "the `TEXT` to send to the agent").as(paragraphOption),
		choiceOption(&change.Mode, "mode", "the `MODE` of sending it", schema.MessageImmediate, schema.MessageDeferred),
		textOption(&change.Script, "script", "the shell `SCRIPT` to run").as(paragraphOption),
		countOption(&change.TimeoutMinutes, "timeout-minutes", "the `MINUTES` that the script may take"),
		textOption(&change.URL, "url", "the webhook's `URL`"),
		choiceOption(&change.Method, "method", "the webhook's `METHOD`", "POST", "GET", "PUT"),
		header,
		textOption(&change.Title, "title", "the notification's `TITLE`"),
		textOption(&change.Body, "body", "the `BODY` of the webhook or notification").as(paragraphOption),
		textOption(&change.TargetColumn, "target-column", "the `COLUMN` to move the card to, if not the next").
			suggesting(columnNames),
		textOption(&change.Condition, "condition", "run only if an agent judges that these `WORDS` hold"),
		listOption(&change.FinalLine, "final-line", "run only if the reply's last line matches `PATTERN`",
			asText[string]),
		choiceOption(&change.Checks, "if-checks", "run only if the task's checks have this `RESULT`",
			schema.IfPassed, schema.IfFailed, schema.IfUnchecked),
		countOption(&change.MaxRuns, "max-runs", "the greatest `NUMBER` of runs for one task"),
		priority,
		listOption(&change.Labels, "label", "run only for tasks with this `LABEL`", asText[schema.Label]),
	}
}

// triggerOf is how --on spells a group.
func triggerOf(group schema.AutomationGroup) string {
	switch group {
	case schema.GroupEnter:
		return "enter"
	case schema.GroupTurnEnd:
		return "turn-end"
	case schema.GroupExit:
		return "exit"
	}
	return ""
}

func triggers() []string { return namesOf(schema.AutomationGroups(), triggerOf) }

// setTrigger also takes the file's spelling, such as "onEnter".
func (o *automationOptions) setTrigger(text string) error {
	trigger, err := parseChoice(strings.TrimPrefix(text, "on"), triggers())
	if err != nil {
		return err
	}
	for _, group := range schema.AutomationGroups() {
		if triggerOf(group) == trigger {
			o.change.Group = group
		}
	}
	return nil
}

func (o *automationOptions) setType(text string) error {
	kind, err := parseChoice(text, schema.AutomationTypes())
	if err != nil {
		return err
	}
	o.change.Type = kind
	return nil
}

func (o *automationOptions) addHeader(text string) error {
	name, value, found := strings.Cut(text, ":")
	name = strings.TrimSpace(name)
	if !found || name == "" {
		return errors.New(`write it as "Name: value"`)
	}
	if o.change.Headers == nil {
		o.change.Headers = map[string]string{}
	}
	o.change.Headers[name] = strings.TrimSpace(value)
	return nil
}

// askForNew asks for the type unless the flags imply it, and then for what that type needs.
func (o *automationOptions) askForNew(f *form) error {
	if o.change.ImpliedType() == "" {
		if err := f.require("type"); err != nil {
			return err
		}
	}
	kind := o.change.ImpliedType()
	if kind == schema.AutomationMove {
		return f.offer("target-column", "final-line")
	}
	if key := kind.RequiredKey(); key != "" {
		if err := f.require(key); err != nil {
			return err
		}
	}
	return f.offer("on")
}

func (o *automationOptions) add(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
	o.change.Name = schema.To(args[1])
	return p.AddAutomation(args[0], o.change, o.place)
}

func (o *automationOptions) edit(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
	return p.EditAutomation(args[0], args[1], o.change)
}

func (o *automationOptions) reorder(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
	return p.MoveAutomation(args[0], args[1], o.place)
}

func removeAutomation(_ context.Context, p *hooks.Project, args []string) (hooks.Automation, error) {
	return p.RemoveAutomation(args[0], args[1])
}

func automations(p *hooks.Project, args []string) ([]hooks.Automation, error) {
	return p.Automations(usage.Optional(args, 0))
}

func automationName(automation hooks.Automation) string { return automation.Row.Name }

// automationsOfColumn returns none until args name a column.
func automationsOfColumn(p *hooks.Project, args []string) []hooks.Automation {
	if len(args) == 0 {
		return nil
	}
	all, _ := p.Automations(args[0]) // the command reports a wrong column
	return all
}

func automationNames(p *hooks.Project, args []string) []string {
	return namesOf(automationsOfColumn(p, args), automationName)
}

// namesWithSameTrigger lists the automations that run on the same trigger as the one that args name.
func namesWithSameTrigger(p *hooks.Project, args []string) []string {
	all := automationsOfColumn(p, args)
	at := slices.IndexFunc(all, func(other hooks.Automation) bool { return strings.EqualFold(other.Row.Name, args[1]) })
	if at >= 0 {
		trigger := all[at].On
		all = slices.DeleteFunc(all, func(other hooks.Automation) bool { return other.On != trigger })
	}
	return namesOf(all, automationName)
}

func automationCells(automation hooks.Automation) []string {
	row := automation.Row
	var notes []string
	if !row.Enabled {
		notes = append(notes, "off")
	}
	if automation.Unapproved {
		notes = append(notes, needsApproval)
	}
	filtered := len(row.Filter.Labels) > 0 || len(row.Filter.Priorities) > 0
	conditional := len(row.Condition.Patterns) > 0 || len(row.Condition.Agent) > 0 || row.Condition.Checks != ""
	if filtered || conditional || row.MaxRuns > 0 {
		notes = append(notes, "guarded")
	}
	does := cmp.Or(row.Message, row.Script, row.URL, row.Title, row.PromptTemplate)
	if row.Type == schema.AutomationMove {
		does = cmp.Or(row.TargetColumn, "the next column")
	}
	trigger := triggerOf(automation.On)
	return []string{automation.Column, trigger, row.Name, string(row.Type), strings.Join(notes, ", "), does}
}
