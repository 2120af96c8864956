// Package setup makes a new worktree fit for the project's tools: git-crypt, Node and the person's init script.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/shell"
)

const initScriptLimit = 10 * time.Minute

// RunInitScript runs git.initScript, if there is one, in a task's folder.
func RunInitScript(ctx context.Context, script, folder string, task schema.TaskID) error {
	if strings.TrimSpace(script) == "" {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, initScriptLimit, errors.New("it ran for more than 10 minutes"))
	defer cancel()
	env := append(shell.Environ(folder, repo.Environ()), "KANGENTIC_TASK_ID="+string(task))
	output, err := shell.Run(ctx, script, folder, env)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return schema.Failed.Errorf("", "git.initScript was stopped: %w%s", err, shell.LastOutput(output))
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return schema.Failed.Errorf("", "git.initScript failed with %w%s; mend it and try again",
			exit, shell.LastOutput(output))
	}
	return fmt.Errorf("run git.initScript: %w", err)
}
