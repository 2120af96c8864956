package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

// option is a flag that changes one key of the layout, and that a form can ask for too.
type option struct {
	flag, usage string
	kind        optionKind
	choices     []string // all that it takes
	suggest     lister   // what it takes in this project
	parse       func(string) error
	reset       func()
	given       bool
}

type optionKind int

const (
	lineOption optionKind = iota
	paragraphOption
	switchOption
)

// lister returns the names that can follow the arguments given so far.
type lister func(p *hooks.Project, args []string) []string

func (o *option) String() string { return "" }

func (o *option) Type() string {
	if o.kind == switchOption {
		return "bool"
	}
	return "string"
}

func (o *option) Set(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("it is not UTF-8 text")
	}
	o.given = true
	return o.parse(text)
}

func (o *option) as(kind optionKind) *option {
	o.kind = kind
	return o
}

func (o *option) among(names lister) *option {
	o.suggest = names
	return o
}

// updating makes the option that parses its text into an update. Empty text unsets the key.
func updating[T any](update *schema.Update[T], flag, usage string, parse func(string) (T, error)) *option {
	return &option{
		flag: flag, usage: usage,
		reset: func() { *update = schema.Update[T]{Action: schema.UpdateReset} },
		parse: func(text string) error {
			if text == "" {
				*update = schema.Update[T]{Action: schema.UpdateUnset}
				return nil
			}
			value, err := parse(text)
			if err == nil {
				*update = schema.To(value)
			}
			return err
		},
	}
}

func asText[T ~string](text string) (T, error) { return T(text), nil }

func textOption[T ~string](update *schema.Update[T], flag, usage string) *option {
	return updating(update, flag, usage, asText[T])
}

func boolOption(update *schema.Update[bool], flag, usage string) *option {
	choices := []string{"true", "false"}
	o := updating(update, flag, usage, func(text string) (bool, error) {
		choice, err := chosen(text, choices)
		return choice == "true", err
	})
	o.choices = choices
	return o.as(switchOption)
}

func countOption(update *schema.Update[int], flag, usage string) *option {
	return updating(update, flag, usage, func(text string) (int, error) {
		count, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return 0, errors.New("give a whole number")
		}
		return int(count), nil
	})
}

func choiceOption[T ~string](update *schema.Update[T], flag, usage string, choices ...T) *option {
	o := updating(update, flag, usage, func(text string) (T, error) { return chosen(text, choices) })
	o.choices = convert[string](choices)
	return o
}

// listOption collects a value each time the flag is repeated.
func listOption[T any](update *schema.Update[[]T], flag, usage string, parse func(string) (T, error)) *option {
	return updating(update, flag, usage+"; can be repeated", func(text string) ([]T, error) {
		value, err := parse(text)
		return append(update.Value, value), err
	})
}

// chosen ignores case, hyphens and underscores, which the file's values mix.
func chosen[T ~string](text string, choices []T) (T, error) {
	bare := strings.NewReplacer("-", "", "_", "")
	for _, choice := range choices {
		if strings.EqualFold(bare.Replace(text), bare.Replace(string(choice))) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("use one of %s", strings.Join(convert[string](choices), ", "))
}

func (a *app) addOption(cmd *cobra.Command, o *option) {
	usage := o.usage
	if len(o.choices) > 0 && o.kind != switchOption {
		usage += ": " + strings.Join(o.choices, ", ")
	}
	flag := cmd.Flags().VarPF(o, o.flag, "", usage)
	if o.kind == switchOption {
		flag.NoOptDefVal = "true"
		flag.DefValue = "false"
	}
	err := cmd.RegisterFlagCompletionFunc(o.flag, func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if o.suggest == nil {
			return completing(oneOf(o.choices))(cmd, nil, typed)
		}
		return completing(a.listing(o.suggest, args))(cmd, nil, typed)
	})
	if err != nil {
		panic(err) // the flag was added just above
	}
}

// agentOptions are those that a column and a profile share.
func agentOptions(change *schema.AgentChange) []*option {
	return []*option{
		boolOption(&change.AutoSpawn, "auto-spawn", "start an agent when a card arrives"),
		choiceOption(&change.PermissionMode, "permission-mode", "the agent's permission `MODE`", schema.PermissionModes()...),
		textOption(&change.Agent, "agent", "the `AGENT` to run").among(func(p *hooks.Project, _ []string) []string {
			return convert[string](p.AgentNames())
		}),
		textOption(&change.Model, "model", "the agent's `MODEL`"),
		textOption(&change.Effort, "effort", "the agent's effort `LEVEL`"),
		textOption(&change.PlanExitTarget, "plan-exit-target", "the `COLUMN` for a card whose plan is approved").among(columnNames),
		boolOption(&change.HandoffContext, "handoff-context", "point a new agent at the previous one's history"),
		choiceOption(&change.SessionTarget, "session-target", "the `CONVERSATION` to use", schema.TargetMain, schema.TargetIsolated),
		choiceOption(&change.SpawnStrategy, "spawn-strategy", "the `WAY` to enter it", schema.SpawnOrResume, schema.SpawnAlwaysNew),
	}
}
