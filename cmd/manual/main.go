// Manual writes the man pages and shell completions that a release ships, from the tree of commands.
// It is a program of its own so that kangentic links no Markdown converter.
//
//	go run ./cmd/manual DIR
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"kangentic/cmd/internal/cli"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || strings.HasPrefix(os.Args[1], "-") {
		log.Fatal("usage: go run ./cmd/manual DIR")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(dir string) error {
	man := filepath.Join(dir, "man")
	completions := filepath.Join(dir, "completions")
	if err := errors.Join(os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755)); err != nil {
		return err
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	for _, command := range visible(root) {
		escapeMarkdown(command)
	}
	return errors.Join(
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "kangentic", Manual: "Kangentic Manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "kangentic.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_kangentic")),
		root.GenFishCompletionFile(filepath.Join(completions, "kangentic.fish"), true),
	)
}

// visible lists a command and all below it that help shows, in help's order.
func visible(command *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{command}
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			commands = append(commands, visible(child)...)
		}
	}
	return commands
}

// escapeMarkdown is needed because cobra reads help text as Markdown on its way to a man page.
func escapeMarkdown(command *cobra.Command) {
	command.Long = literal(command.Long)
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(flag)
		flag.Usage = literal(usage)
	})
}

// literal escapes what Markdown would act on, but for code spans and indented lines, which it shows as they are.
func literal(text string) string {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "_", `\_`)
	var escaped strings.Builder
	for line := range strings.Lines(text) {
		parts := strings.Split(line, "`")
		for i := 0; i < len(parts) && !strings.HasPrefix(line, "\t"); i += 2 {
			parts[i] = escape.Replace(parts[i])
		}
		escaped.WriteString(strings.Join(parts, "`"))
	}
	return escaped.String()
}
