// Manual writes the man pages and shell completions that a release ships, from the tree of commands.
// It is a program of its own so that kangentic links no Markdown converter.
//
//	go run ./cmd/manual DIR
package main

import (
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
	for _, folder := range []string{man, completions} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	for _, command := range visible(root) {
		escapeMarkdown(command)
	}
	header := &doc.GenManHeader{Section: "1", Source: "kangentic", Manual: "Kangentic Manual"}
	if err := doc.GenManTree(root, header, man); err != nil {
		return err
	}
	return writeCompletions(root, completions)
}

func writeCompletions(root *cobra.Command, dir string) error {
	const withDescriptions = true
	if err := root.GenBashCompletionFileV2(filepath.Join(dir, "kangentic.bash"), withDescriptions); err != nil {
		return err
	}
	if err := root.GenZshCompletionFile(filepath.Join(dir, "_kangentic")); err != nil {
		return err
	}
	return root.GenFishCompletionFile(filepath.Join(dir, "kangentic.fish"), withDescriptions)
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
		if strings.HasPrefix(line, "\t") {
			escaped.WriteString(line)
			continue
		}
		parts := strings.Split(line, "`")
		for i := 0; i < len(parts); i += 2 { // the odd parts are code spans
			parts[i] = escape.Replace(parts[i])
		}
		escaped.WriteString(strings.Join(parts, "`"))
	}
	return escaped.String()
}
