package landing

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// logged is a commit, as a landing reads it.
type logged struct {
	hash    repo.Hash
	parents []repo.Hash
	// name, email and date are the author's.
	name, email, date string
	message           string
}

func (c logged) subject() string {
	subject, _, _ := strings.Cut(c.message, "\n")
	return subject
}

func (c logged) isMerge() bool { return len(c.parents) > 1 }

// log is `git rev-list`, with each commit before its parents unless args say otherwise.
func (o objects) log(ctx context.Context, revisions []repo.Hash, args ...string) ([]logged, error) {
	const fieldCount = 6
	const format = "--format=%H%x00%P%x00%an%x00%ae%x00%aI%x00%B%x00"
	args = append([]string{"--topo-order", "--no-commit-header", "--encoding=UTF-8", format}, args...)
	lines, err := repo.RevList(ctx, o.Git, revisions, args...)
	if err != nil {
		return nil, err
	}
	var commits []logged
	for fields := range slices.Chunk(strings.Split(strings.Join(lines, "\n"), "\x00"), fieldCount) {
		if len(fields) < fieldCount {
			break
		}
		commit := logged{
			hash:    repo.Hash(strings.TrimSpace(fields[0])),
			name:    fields[2],
			email:   fields[3],
			date:    fields[4],
			message: strings.TrimSpace(fields[5]),
		}
		for parent := range strings.FieldsSeq(fields[1]) {
			commit.parents = append(commit.parents, repo.Hash(parent))
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// trail is what the trailers in some history say of the task.
type trail struct {
	// landings are the commits that land it and were not reverted since, newest first.
	landings []logged
	// revert is the newest commit that takes its work back, if there is one.
	revert *logged
}

func (o objects) trailIn(ctx context.Context, task schema.TaskID, revisions ...repo.Hash) (trail, error) {
	lands := schema.TaskTrailer + string(task)
	reverts := schema.RevertTrailer + string(task)
	commits, err := o.log(ctx, revisions, "--fixed-strings", "--grep="+lands, "--grep="+reverts)
	var found trail
	for _, commit := range commits {
		if hasLine(commit.message, lands) {
			found.landings = append(found.landings, commit)
		} else if hasLine(commit.message, reverts) {
			found.revert = &commit
			break
		}
	}
	return found, err
}

func hasLine(text, line string) bool {
	for each := range strings.Lines(text) {
		if strings.TrimSpace(each) == line {
			return true
		}
	}
	return false
}

// IsIn reports whether a history holds a task's landing: that commit, or else one with the task's trailer.
// With no commit, the work has not landed.
func IsIn(ctx context.Context, git *repo.Repo, task schema.TaskID, tip, landed repo.Hash) (bool, error) {
	if tip == "" || landed == "" {
		return false, nil
	}
	if Holds(git, tip, landed) {
		return true, nil
	}
	found, err := objects{Git: git}.trailIn(ctx, task, tip)
	return len(found.landings) > 0, err
}
