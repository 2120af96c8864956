package branches

import (
	"context"
	"errors"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const keptPrefix = "refs/kangentic/landed/"

// KeptRef holds the tip of a task's branch once that has landed, since a squash leaves its commits nowhere else.
func KeptRef(task schema.TaskID) repo.Ref { return repo.Ref(keptPrefix + string(task)) }

// Keep points KeptRef at a tip. The tip of an earlier landing gets a ref of its own, unless the new one holds it.
func Keep(ctx context.Context, git *repo.Repo, task schema.TaskID, tip repo.Hash) error {
	ref := KeptRef(task)
	earlier, err := git.Resolve(ref)
	if err != nil || earlier == tip {
		return err
	}
	if earlier != "" {
		d, err := git.Compare(earlier, tip)
		if err != nil {
			return err
		}
		if d.Ahead > 0 {
			const idLength = 10
			if _, err := git.Git(ctx, "update-ref", string(ref)+"-"+string(earlier[:idLength]), string(earlier)); err != nil {
				return err
			}
		}
	}
	return git.UpdateRef(ctx, ref, tip, earlier, "land")
}

// AllKept returns the refs that Keep has written for a task.
func AllKept(ctx context.Context, git *repo.Repo, task schema.TaskID) (map[repo.Ref]repo.Hash, error) {
	return git.Refs(ctx, string(KeptRef(task))+"*")
}

// DropKept deletes those refs.
func DropKept(ctx context.Context, git *repo.Repo, task schema.TaskID) error {
	refs, err := AllKept(ctx, git, task)
	for ref, tip := range refs {
		err = errors.Join(err, git.UpdateRef(ctx, ref, "", tip, "delete"))
	}
	return err
}
