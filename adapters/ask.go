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
		return "", fmt.Errorf("%s cannot answer a single question without being able to change files; choose another agent, such as claude or codex",
			caps.DisplayName)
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
	template := caps.oneShot
	for name, text := range caps.oneShotFiles {
		path := filepath.Join(scratch, name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return "", fmt.Errorf("ask %s: %w", caps.DisplayName, err)
		}
		template = fill(template, "{{"+name+"}}", path)
	}
	// No argument can hold a NUL.
	args, err := fillPrompt(template, strings.ReplaceAll(prompt, "\x00", "␀"), scratch)
	if err != nil {
		return "", err
	}
	optionsEnd := slices.Index(caps.oneShot, "--")
	if optionsEnd < 0 {
		optionsEnd = len(args)
	}
	cmd := exec.CommandContext(ctx, i.Path, slices.Insert(args, optionsEnd, settingArgs(caps, model, effort)...)...)
	cmd.Dir = dir
	cmd.Env = append(OutsideSession(), caps.oneShotEnv...)
	if caps.permissionEnv != "" {
		cmd.Env = append(cmd.Env, caps.permissionEnv+"="+caps.permissions[schema.PermissionPlan][0])
	}
	if !takesPrompt(caps.oneShot) {
		cmd.Stdin = strings.NewReader(prompt)
	}
	var answer, complaint tail
	cmd.Stdout = &answer
	cmd.Stderr = &complaint
	cmd.WaitDelay = time.Second

	switch err := runGroup(cmd); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return strings.TrimSpace(string(answer.data)), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s did not answer: %w", caps.DisplayName, ctx.Err())
	default:
		return "", fmt.Errorf("%s did not answer (%w%s); check that it runs and is signed in",
			caps.DisplayName, err, lastLine(slices.Concat(answer.data, []byte("\n"), complaint.data)))
	}
}

// OutsideSession is this process's environment without the named variables, and
// without what ties it to a git hook, an automation or an agent's session.
func OutsideSession(also ...string) []string {
	drop := slices.Concat(sessionEnv(), also, []string{"KANGENTIC_TASK_ID", "KANGENTIC_SESSION_ID", "KANGENTIC_RUN_ID", "KANGENTIC_AUTOMATION", "PWD"})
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
	return ": " + schema.OneLine(strings.ToValidUTF8(string(line[:min(len(line), maxCauseBytes)]), ""))
}

// tail keeps the end of what is written to it, where a verdict or an error is.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-maxAnswerBytes):]
	return len(p), nil
}
