package layoutcmd

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/schema"
)

// option is a flag that changes one key of the layout, and that a form can ask for too.
type option struct {
	flag string
	help string
	kind optionKind
	// choices are all the values that it takes, and suggest lists those that it takes in this project.
	choices []string
	suggest lister
	parse   func(string) error
	// reset makes the key take its default.
	reset func()
	given bool
}

type optionKind int

const (
	lineOption optionKind = iota
	paragraphOption
	switchOption
)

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

func (o *option) suggesting(names lister) *option {
	o.suggest = names
	return o
}

func (o *option) addTo(e *env.Env, cmd *cobra.Command) {
	help := o.help
	if len(o.choices) > 0 && o.kind != switchOption {
		help += ": " + usage.Choices(o.choices)
	}
	flag := cmd.Flags().VarPF(o, o.flag, "", help)
	if o.kind == switchOption {
		flag.NoOptDefVal = "true"
		flag.DefValue = "false"
	}
	complete.FlagAfterArgs(cmd, o.flag, func(args []string) complete.Completer {
		if o.suggest == nil {
			return complete.OneOf(o.choices)
		}
		return completeNames(e, o.suggest, args)
	})
}

func flagOf(o *option) string { return o.flag }

// updateOption makes the option that parses its text into an update. Empty text unsets the key.
func updateOption[T any](update *schema.Update[T], flag, help string, parse func(string) (T, error)) *option {
	set := func(text string) error {
		if text == "" {
			*update = schema.Update[T]{Action: schema.UpdateUnset}
			return nil
		}
		value, err := parse(text)
		if err != nil {
			return err
		}
		*update = schema.To(value)
		return nil
	}
	reset := func() { *update = schema.Update[T]{Action: schema.UpdateReset} }
	return &option{flag: flag, help: help, parse: set, reset: reset}
}

func asText[T ~string](text string) (T, error) { return T(text), nil }

func textOption[T ~string](update *schema.Update[T], flag, help string) *option {
	return updateOption(update, flag, help, asText[T])
}

func boolOption(update *schema.Update[bool], flag, help string) *option {
	choices := []string{"true", "false"}
	o := updateOption(update, flag, help, func(text string) (bool, error) {
		choice, err := parseChoice(text, choices)
		return choice == "true", err
	})
	o.choices = choices
	return o.as(switchOption)
}

func countOption(update *schema.Update[int], flag, help string) *option {
	return updateOption(update, flag, help, func(text string) (int, error) {
		count, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return 0, errors.New("give a whole number")
		}
		return int(count), nil
	})
}

func choiceOption[T ~string](update *schema.Update[T], flag, help string, choices ...T) *option {
	o := updateOption(update, flag, help, func(text string) (T, error) { return parseChoice(text, choices) })
	o.choices = usage.Words(choices)
	return o
}

// listOption collects a value each time the flag is repeated.
func listOption[T any](update *schema.Update[[]T], flag, help string, parse func(string) (T, error)) *option {
	return updateOption(update, flag, help+"; can be repeated", func(text string) ([]T, error) {
		value, err := parse(text)
		if err != nil {
			return nil, err
		}
		return append(update.Value, value), nil
	})
}

// parseChoice ignores case, hyphens and underscores, which the file's values mix.
func parseChoice[T ~string](text string, choices []T) (T, error) {
	bare := strings.NewReplacer("-", "", "_", "")
	for _, choice := range choices {
		if strings.EqualFold(bare.Replace(text), bare.Replace(string(choice))) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("use one of %s", usage.Choices(choices))
}
