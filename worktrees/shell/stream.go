package shell

import (
	"context"
	"io"
	"os"
	"slices"
	"time"
)

// Strays says what became of the processes that held a script's output open after it had ended.
type Strays int

const (
	// NoStrays means that there were none.
	NoStrays Strays = iota
	// StraysStopped were killed with the script's process group.
	StraysStopped
	// StraysEscaped had left the group, and may still run.
	StraysEscaped
)

// outputGrace is how long the output may stay open after the script has ended, as it does behind a `tee`.
const outputGrace = time.Second

// Stream is Run for a script that must leave nothing running, even if it succeeds. It copies all output to out.
func Stream(ctx context.Context, script, dir string, env []string, out io.Writer) (Strays, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return NoStrays, err
	}
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		_, _ = io.Copy(out, reader) // it fails once the reader is closed
	}()
	outputEnds := func() bool {
		_ = writer.Close() // our own copy would keep the pipe open
		select {
		case <-copied:
			return true
		case <-time.After(outputGrace):
			return false
		}
	}

	cmd := shellCommand(ctx, script)
	cmd.Dir = dir
	cmd.Env = slices.Concat(env, []string{"PWD=" + dir})
	cmd.Stdout = writer
	cmd.Stderr = writer
	strays := NoStrays
	err = runContained(cmd, func() {
		if !outputEnds() {
			strays = StraysStopped
		}
	})
	if !outputEnds() {
		strays = StraysEscaped
	}
	_ = reader.Close()
	<-copied
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return strays, err
}
