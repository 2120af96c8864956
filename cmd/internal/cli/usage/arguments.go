package usage

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/schema"
)

// Many stands for no upper limit in Args.
const Many = math.MaxInt

// Args checks the number of arguments, and names them in its error as the command's Use does.
func Args(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		synopsis := cmd.Parent().CommandPath() + " " + cmd.Use
		switch {
		case len(args) < least:
			return Errorf("too few arguments for `%s`", synopsis)
		case len(args) > most:
			return Errorf("too many arguments for `%s` (put quotes around text that has spaces)", synopsis)
		}
		return nil
	}
}

// Optional returns the argument at an index, or "" if it was left out.
func Optional(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

// Group makes a command that only holds others print its help, and refuse an unknown one as wrong usage.
func Group(group *cobra.Command) *cobra.Command {
	group.Args = refuseUnknownCommand
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return group
}

func refuseUnknownCommand(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, command := range group.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	if nearest := schema.Nearest(args[0], names); len(nearest) > 0 {
		return Errorf("unknown command %q (did you mean %s?)", args[0], strings.Join(nearest, " or "))
	}
	return Errorf("unknown command %q", args[0])
}

// Words returns the values that an argument can take as plain strings.
func Words[T ~string](values []T) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return words
}

// Choices lists the values that an argument can take, for help or an error.
func Choices[T ~string](values []T) string { return strings.Join(Words(values), ", ") }
