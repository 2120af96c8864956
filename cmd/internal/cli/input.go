package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"kangentic/schema"
)

// openInput opens a file that the person named; "-" is standard input.
func openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}

func readText(name string) (string, error) {
	file, err := openInput(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(schema.TextReader(file), schema.MaxTextBytes+1))
	if len(text) > schema.MaxTextBytes {
		return "", fmt.Errorf("%s is over the limit of 1 MiB for a description, comment or message; shorten it, or attach it", name)
	}
	return string(text), err
}

// description is the pair of flags that give a task's description.
type description struct{ text, file string }

func (d *description) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&d.text, "description", "d", "", "the task's description, as `TEXT`")
	cmd.Flags().StringVarP(&d.file, "file", "F", "", "read the description from `FILE`; - is standard input")
	cmd.MarkFlagsMutuallyExclusive("description", "file")
}

func (d *description) read() (string, error) {
	if d.file == "" {
		return d.text, nil
	}
	return readText(d.file)
}

// textOrFile returns the text that follows a task's name, or that of the file that -F names.
func textOrFile(args []string, file string) (string, error) {
	switch {
	case (len(args) == 2) == (file != ""):
		return "", usagef("give either TEXT or -F FILE")
	case file != "":
		return readText(file)
	}
	return args[1], nil
}

// priorityFlag refuses an unknown priority as wrong usage.
type priorityFlag struct{ value *schema.Priority }

func (f priorityFlag) String() string { return string(*f.value) }
func (priorityFlag) Type() string     { return "priority" }

func (f priorityFlag) Set(text string) (err error) {
	*f.value, err = schema.ParsePriority(text)
	return err
}

// branchFlag refuses an empty name too: a script's unset variable must not mean "the board branch".
type branchFlag struct{ value *schema.Branch }

func (f branchFlag) String() string { return string(*f.value) }
func (branchFlag) Type() string     { return "branch" }

func (f branchFlag) Set(text string) error {
	*f.value = schema.Branch(text)
	if !f.value.Valid() {
		return errors.New("that is not a branch name")
	}
	return nil
}

func addPriorityFlag(cmd *cobra.Command, value *schema.Priority) {
	cmd.Flags().VarP(priorityFlag{value}, "priority", "p", "none, low, medium, high or urgent")
	completeFlag(cmd, "priority", oneOf(schema.Priorities()))
}

func convert[To, From ~string](list []From) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = To(item)
	}
	return converted
}
