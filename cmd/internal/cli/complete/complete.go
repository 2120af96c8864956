// Package complete offers values to a shell that completes a command line.
package complete

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/usage"
)

// Completer offers values for what has been typed so far.
type Completer func(ctx context.Context, typed string) []string

// OneOf offers fixed values.
func OneOf[T ~string](values []T) Completer {
	return func(_ context.Context, typed string) []string { return StartingWith(typed, usage.Words(values)) }
}

// StartingWith keeps the values that start with typed, in any letter case. It reuses the memory of values.
func StartingWith(typed string, values []string) []string {
	typed = strings.ToLower(typed)
	return slices.DeleteFunc(values, func(value string) bool {
		return !strings.HasPrefix(strings.ToLower(value), typed)
	})
}

// Args completes each argument in turn, and offers nothing for any further one.
func Args(completers ...Completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(completers) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return Offer(cmd, completers[len(args)], typed)
	}
}

// Flag completes the value of a flag.
func Flag(cmd *cobra.Command, name string, values Completer) {
	FlagAfterArgs(cmd, name, func([]string) Completer { return values })
}

// FlagAfterArgs completes a flag whose values depend on the arguments typed before it.
func FlagAfterArgs(cmd *cobra.Command, name string, valuesFor func(args []string) Completer) {
	completion := func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return Offer(cmd, valuesFor(args), typed)
	}
	if err := cmd.RegisterFlagCompletionFunc(name, completion); err != nil {
		panic(err) // the flag's name is misspelt
	}
}

// Offer answers the shell with a completer's values, in their order.
func Offer(cmd *cobra.Command, values Completer, typed string) ([]string, cobra.ShellCompDirective) {
	return values(cmd.Context(), typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
