// Package input holds the flags that several commands share, and reads the text that they name.
package input

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/schema"
)

// Description is the pair of flags that give a task's description.
type Description struct {
	text string
	file string
}

// AddTo declares --description and --file.
func (d *Description) AddTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&d.text, "description", "d", "", "the task's description, as `TEXT`")
	cmd.Flags().StringVarP(&d.file, "file", "F", "", "read the description from `FILE`; - is standard input")
	usage.Exclusive(cmd, "description", "file")
}

// Read returns the description, which is empty if neither flag was given.
func (d *Description) Read(e *env.Env) (string, error) {
	if d.file == "" {
		return d.text, nil
	}
	return readFile(e, d.file)
}

// TextOrFile returns the argument that follows a task's name, or the text of the file that -F names.
func TextOrFile(e *env.Env, args []string, file string) (string, error) {
	hasText := len(args) == 2
	hasFile := file != ""
	if hasText == hasFile {
		return "", usage.Errorf("give either TEXT or -F FILE")
	}
	if hasFile {
		return readFile(e, file)
	}
	return args[1], nil
}

// readFile reads a file that the person named; "-" is standard input.
func readFile(e *env.Env, name string) (string, error) {
	source := e.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	text, err := io.ReadAll(io.LimitReader(schema.TextReader(source), schema.MaxTextBytes+1))
	if len(text) > schema.MaxTextBytes {
		return "", fmt.Errorf(
			"%s is over the limit of 1 MiB for a description, comment or message; shorten it, or attach it", name)
	}
	return string(text), err
}
