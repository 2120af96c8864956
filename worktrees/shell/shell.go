// Package shell runs people's scripts with nobody watching.
package shell

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"kangentic/schema"
)

const (
	keptOutputBytes = 16 << 10
	lastOutputBytes = 600
)

// Run runs a POSIX shell script in a process group of its own, with no input,
// and returns the end of its output. If it fails or ctx ends, the whole group is killed.
func Run(ctx context.Context, script, dir string, env []string) (output string, err error) {
	// A file, not a pipe: a server that the script leaves running must not hold us up.
	file, err := os.CreateTemp("", "kangentic-output-")
	if err != nil {
		return "", err
	}
	_ = os.Remove(file.Name()) // so that a kill leaves nothing; Windows refuses while it is open
	defer func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}()
	cmd := shellCommand(ctx, script)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, []string{"PWD=" + dir})
	cmd.Stdout = file
	cmd.Stderr = file
	err = runGroup(cmd)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return readTail(file), err
}

// readTail returns as much of the end of the output as can be read.
func readTail(file *os.File) string {
	size, _ := file.Seek(0, io.SeekEnd)
	tail := make([]byte, min(size, keptOutputBytes))
	n, _ := file.ReadAt(tail, size-int64(len(tail)))
	return strings.ToValidUTF8(string(tail[:n]), "")
}

// LastOutput words the end of a script's output for an error of one line.
func LastOutput(output string) string {
	tail := output[max(len(output)-lastOutputBytes, 0):]
	words := strings.Fields(strings.ToValidUTF8(tail, ""))
	if len(words) == 0 {
		return ""
	}
	return " (last output: " + schema.OneLine(strings.Join(words, " ")) + ")"
}
