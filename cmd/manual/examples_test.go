package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"kangentic/cmd/internal/cli"
)

func TestEveryCommandHasAWorkingExample(t *testing.T) {
	for _, command := range visible(cli.Commands()) {
		if err := checkExample(command.CommandPath(), command.Example); err != nil {
			t.Errorf("the Example of `%s`: %v", command.CommandPath(), err)
		}
	}
}

func TestBadExamplesAreFound(t *testing.T) {
	for example, want := range map[string]string{
		"":                                      "never runs",
		"kangentic list":                        "never runs",
		"kangentic add A && kangentic lst":      `unknown command "lst"`,
		"kangentic add A; kangentic column ad":  `unknown command "ad"`,
		"echo x | kangentic add A --colour red": "unknown flag: --colour",
		"kangentic add two words":               "too many arguments",
	} {
		if err := checkExample("kangentic add", example); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", example, err, want)
		}
	}
}

// checkExample reads an example as a shell would, and each call of kangentic in it as kangentic would.
func checkExample(path, example string) error {
	script, err := syntax.NewParser().Parse(strings.NewReader(example), "")
	if err != nil {
		return err
	}
	shown := false
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			continue
		}
		var words []string
		for _, word := range call.Args {
			text, _ := expand.Literal(nil, word) // $(...) stays empty here, and is visited in its turn
			words = append(words, text)
		}
		if len(words) == 0 || words[0] != "kangentic" {
			continue
		}
		ran, err := parse(words[1:])
		if err != nil {
			return fmt.Errorf("%s: %w", strings.Join(words, " "), err)
		}
		if strings.HasPrefix(ran+" ", path+" ") {
			shown = true
		}
	}
	if !shown {
		return errors.New("it is missing, or never runs the command")
	}
	return nil
}

// parse uses a new tree each time, since flags remember having been set.
func parse(args []string) (path string, err error) {
	command, rest, err := cli.Commands().Find(slices.Clone(args))
	if err != nil {
		return "", err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return "", err
	}
	if err := command.ValidateArgs(command.Flags().Args()); err != nil {
		return "", err
	}
	if err := command.ValidateRequiredFlags(); err != nil {
		return "", err
	}
	return command.CommandPath(), command.ValidateFlagGroups()
}
