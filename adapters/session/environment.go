package session

import (
	"os"
	"slices"
	"strings"

	"kangentic/adapters"
	"kangentic/adapters/selfcall"
	"kangentic/adapters/session/internal/proc"
	"kangentic/worktrees/shell"
)

// The variables that tell an agent, and the commands it runs, which session they are in.
const (
	EnvTaskID    = "KANGENTIC_TASK_ID"
	EnvSessionID = "KANGENTIC_SESSION_ID"
	// EnvStartedBy names the agent that started a background process.
	EnvStartedBy = "KANGENTIC_STARTED_BY"
)

// envRun marks the processes to end. The session id would not do: it survives a
// resume, and a person may well export it in their own shell.
const envRun = "KANGENTIC_RUN_ID"

// cleanEnvironment is this process's environment without what ties it to the
// git hook, the terminal or the agent that it was started from.
func cleanEnvironment() []string {
	return adapters.OutsideSession(envDetached, EnvStartedBy,
		"GIT_NAMESPACE", "GIT_CONFIG_PARAMETERS", "GIT_NO_REPLACE_OBJECTS", "GIT_REPLACE_REF_BASE",
		"GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE",
		"TMUX", "TMUX_PANE", "STY", "ZELLIJ", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES",
	)
}

// agentEnvironment relies on os/exec keeping the last of two entries with one name.
func agentEnvironment(state saved, wiring []string) []string {
	inherited := shell.Environ(state.Dir, cleanEnvironment())
	own := []string{
		EnvTaskID + "=" + string(state.Task),
		EnvSessionID + "=" + string(state.ID),
		envRun + "=" + state.StartID,
		"PATH=" + pathWithProgram(inherited),
		"PWD=" + state.Dir,
		"TERM=xterm-256color",
	}
	return slices.Concat(inherited, wiring, own)
}

// pathWithProgram leaves a PATH alone that finds this program. The folder of a link holds many other programs,
// which must not come before those that the person has chosen.
func pathWithProgram(env []string) string {
	folders := shell.PathOf(env)
	if !selfcall.IsOnPath() {
		folders = append(selfcall.Folders(), folders...)
	} else if !slices.Equal(folders, shell.PathOf(os.Environ())) {
		// The program may be in a folder of the checkout, which has made way for the worktree's.
		folders = append(folders, selfcall.Folders()...)
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

// processEnvironment is that of an agent, but with no session id, and a dumb terminal so that output reads as a log.
func processEnvironment(state saved, process Process) []string {
	env := agentEnvironment(state, process.Env)
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, EnvSessionID+"=") })
	return append(env, "TERM=dumb", "PAGER=cat")
}

// processTree describes the processes of one start of a session.
func processTree(startID string, supervisorPID int, spare func() []int) proc.Tree {
	return proc.Tree{Mark: envRun + "=" + startID, Supervisor: supervisorPID, Spare: spare, Independent: isIndependent}
}

// isIndependent reports whether a process outlives the session that started it.
// A supervisor belongs to its own session, and what Detach started belongs to none.
func isIndependent(argv, env []string) bool {
	return isSupervisor(argv) || slices.Contains(env, envDetached+"=1")
}

func isSupervisor(argv []string) bool {
	if len(argv) == 0 {
		return false
	}
	call, _ := selfcall.Parse(argv[1:]) // most processes are no such call
	_, ok := call.(selfcall.Supervise)
	return ok
}
