package adapters

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const (
	maxAnswerBytes = 1 << 20
	maxCauseBytes  = 300
)

// Ask puts one prompt to the agent in dir, in a mode that changes nothing, and returns its answer.
// A custom command is run as it is defined. Whatever the call started ends with it, or with ctx.
func (i Installation) Ask(ctx context.Context, dir, prompt, model, effort string) (string, error) {
	adapter, err := i.Adapter()
	if err != nil {
		return "", err
	}
	caps := adapter.Capabilities()
	if !i.Custom && caps.oneShot == nil {
		return "", fmt.Errorf("%s cannot answer a single question without being able to change files; "+
			"choose another agent, such as claude or codex", caps.DisplayName)
	}
	return i.call(ctx, caps, dir, prompt, model, effort)
}

// call runs the oneShot of caps.
func (i Installation) call(ctx context.Context, caps Capabilities, dir, prompt, model, effort string) (string, error) {
	if err := vetSettings(caps, model, effort); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "kangentic-ask-")
	if err != nil {
		return "", fmt.Errorf("ask %s: %w", caps.DisplayName, err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	args, err := oneShotArgs(caps, prompt, settingArgs(caps, model, effort), scratch)
	if err != nil {
		return "", err
	}

	cmd := exec.CommandContext(ctx, i.Path, args...)
	cmd.Dir = dir
	cmd.Env = append(OutsideSession(), caps.oneShotEnv...)
	if caps.permissionEnv != "" {
		cmd.Env = append(cmd.Env, caps.permissionEnv+"="+caps.permissions[schema.PermissionPlan][0])
	}
	if !takesPrompt(caps.oneShot) {
		cmd.Stdin = strings.NewReader(prompt)
	}
	var stdout, stderr tail
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second

	err = runGroup(cmd)
	if succeeded(err) {
		return strings.TrimSpace(string(stdout.data)), nil
	}
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s did not answer: %w", caps.DisplayName, ctx.Err())
	}
	output := slices.Concat(stdout.data, []byte("\n"), stderr.data)
	return "", fmt.Errorf("%s did not answer (%w%s); check that it runs and is signed in",
		caps.DisplayName, err, lastLine(output))
}

// oneShotArgs fills in the oneShot of caps, and writes the files that it names into scratch.
func oneShotArgs(caps Capabilities, prompt string, settings []string, scratch string) ([]string, error) {
	template := caps.oneShot
	for name, text := range caps.oneShotFiles {
		path := filepath.Join(scratch, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return nil, fmt.Errorf("ask %s: %w", caps.DisplayName, err)
		}
		template = fill(template, "{{"+name+"}}", path)
	}
	// No argument can hold a NUL.
	args, err := fillPrompt(template, strings.ReplaceAll(prompt, "\x00", "␀"), scratch)
	if err != nil {
		return nil, err
	}
	optionsEnd := slices.Index(caps.oneShot, "--")
	if optionsEnd < 0 {
		optionsEnd = len(args)
	}
	return slices.Insert(args, optionsEnd, settings...), nil
}

// succeeded reports whether a program exited with code 0, even if a child of it still held its output open.
func succeeded(runErr error) bool { return runErr == nil || errors.Is(runErr, exec.ErrWaitDelay) }

// OutsideSession is this process's environment without the named variables, and
// without what ties it to a git hook, an automation or an agent's session.
func OutsideSession(also ...string) []string {
	own := []string{"KANGENTIC_TASK_ID", "KANGENTIC_SESSION_ID", "KANGENTIC_RUN_ID", "KANGENTIC_AUTOMATION", "PWD"}
	drop := slices.Concat(sessionEnv(), also, own)
	return slices.DeleteFunc(repo.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(drop, name)
	})
}

// lastLine is the end of a program's output, ready to follow its exit status.
func lastLine(output []byte) string {
	output = bytes.TrimSpace(output)
	line := output[bytes.LastIndexByte(output, '\n')+1:]
	if len(line) == 0 {
		return ""
	}
	line = line[:min(len(line), maxCauseBytes)]
	return ": " + schema.OneLine(strings.ToValidUTF8(string(line), ""))
}

// tail keeps the end of what is written to it, where a verdict or an error is.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-maxAnswerBytes):]
	return len(p), nil
}
