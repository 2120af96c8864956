package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

// completer offers values for what has been typed so far.
type completer func(ctx context.Context, typed string) []string

func oneOf[T ~string](values []T) completer {
	return func(_ context.Context, typed string) []string { return startingWith(typed, convert[string](values)) }
}

func startingWith(typed string, values []string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return !strings.HasPrefix(strings.ToLower(value), strings.ToLower(typed)) })
}

// fromProject stays silent about any trouble: it runs in the middle of someone's typing.
func (a *app) fromProject(list func(context.Context, *hooks.Project, string) []string) completer {
	return func(ctx context.Context, typed string) []string {
		a.dirs = slices.Compact(a.dirs) // cobra parses the flags twice to complete
		if a.enterDirs() != nil {
			return nil
		}
		p, err := hooks.Open(ctx, hooks.Options{Dir: ".", Notify: func(string) {}})
		if err != nil {
			return nil
		}
		defer p.Close()
		return startingWith(typed, list(ctx, p, typed))
	}
}

func (a *app) tasks() completer {
	return a.fromProject(func(ctx context.Context, p *hooks.Project, typed string) (ids []string) {
		tasks, _ := p.List(ctx, hooks.Filter{All: true})
		for _, task := range tasks {
			id := task.ShortID
			if len(typed) > len(id) {
				id = string(task.ID)
			}
			ids = append(ids, cobra.CompletionWithDesc(id, schema.OneLine(task.Title)))
		}
		return ids
	})
}

func (a *app) columns(extra ...string) completer {
	return a.fromProject(func(_ context.Context, p *hooks.Project, _ string) (names []string) {
		layout, _ := p.Layout()
		for _, column := range layout.Columns {
			names = append(names, schema.OneLine(column.Name))
		}
		return append(names, extra...)
	})
}

// completing completes each argument in turn.
func completing(arguments ...completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(arguments) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return arguments[len(args)](cmd.Context(), typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func completeFlag(cmd *cobra.Command, flag string, values completer) {
	err := cmd.RegisterFlagCompletionFunc(flag, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return completing(values)(cmd, nil, typed)
	})
	if err != nil {
		panic(err) // the flag's name is misspelt
	}
}

// describeCompletion replaces cobra's pages of advice with a line that sets each shell up.
func describeCompletion(group *cobra.Command) {
	examples := map[string]string{
		"bash":       "  source <(kangentic completion bash)   # in ~/.bashrc; needs the bash-completion package",
		"zsh":        "  source <(kangentic completion zsh)   # in ~/.zshrc, after compinit",
		"fish":       "  kangentic completion fish > ~/.config/fish/completions/kangentic.fish",
		"powershell": "  kangentic completion powershell | Out-String | Invoke-Expression   # in $PROFILE",
	}
	group.Short = "Print a script that completes commands, tasks and columns"
	group.Long = ""
	group.Example = examples["bash"]
	for _, shell := range group.Commands() {
		shell.Short, shell.Long, shell.Example = "Print the completion script for "+shell.Name(), "", examples[shell.Name()]
	}
}
