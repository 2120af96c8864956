package complete

import (
	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/usage"
)

// AddCommand adds cobra's `completion` command, with a line that sets each shell up in place of its pages of advice.
func AddCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	group, _, err := root.Find([]string{"completion"})
	if err != nil {
		return
	}
	examples := map[string]string{
		"bash":       "  source <(kangentic completion bash)   # in ~/.bashrc; needs the bash-completion package",
		"zsh":        "  source <(kangentic completion zsh)   # in ~/.zshrc, after compinit",
		"fish":       "  kangentic completion fish > ~/.config/fish/completions/kangentic.fish",
		"powershell": "  kangentic completion powershell | Out-String | Invoke-Expression   # in $PROFILE",
	}
	usage.Group(group)
	group.Short = "Print a script that completes commands, tasks and columns"
	group.Long = ""
	group.Example = examples["bash"]
	for _, shell := range group.Commands() {
		shell.Short = "Print the completion script for " + shell.Name()
		shell.Long = ""
		shell.Example = examples[shell.Name()]
	}
}
