package worktrees

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"kangentic/gitboard/repo"
)

const (
	submoduleLimit = 5 * time.Minute
	gitlinkMode    = "160000"
	// clonedRef marks the commit that a submodule was given, which may be on no remote branch.
	clonedRef = "refs/kangentic/cloned"
)

// populateSubmodules checks out the submodules that this clone has initialised.
// It initialises no others: that would change the config of every checkout, and
// clone from addresses that the person never chose.
func (j *job) populateSubmodules(ctx context.Context) {
	folder := j.folder()
	if !exists(filepath.Join(folder, ".gitmodules")) {
		return
	}
	ctx, cancel := context.WithTimeoutCause(ctx, submoduleLimit, errors.New("not done within 5 minutes"))
	defer cancel()
	var output string
	var err error
	for _, args := range [][]string{
		{"update", "--checkout"},
		{"foreach", "git submodule --quiet update --init --checkout --recursive"},
		{"foreach", "--recursive", "git update-ref " + clonedRef + " HEAD"},
	} {
		if err == nil {
			_, err = j.git.Run(ctx, repo.Command{Dir: folder, Unattended: true, Args: append([]string{"submodule", "--quiet"}, args...)})
		}
	}
	if err == nil {
		output, err = j.in(ctx, folder, "submodule", "status")
	}
	const wayOut = "run `git submodule update --init --recursive` in"
	if err != nil {
		j.notify("could not populate the submodules (%v); %s %s", err, wayOut, folder)
		return
	}
	var empty []string
	for line := range strings.Lines(output) {
		_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if line[0] == '-' {
			empty = append(empty, name)
		}
	}
	if len(empty) > 0 {
		j.notify("submodules that this clone has not initialised are empty (%s); %s %s", some(empty), wayOut, folder)
	}
}
