package update

import (
	"context"
	"fmt"
	"slices"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/survey"
)

// chooseOnto finds the commit to take in: the local base, joined with the fetched one.
func (j *job) chooseOnto(ctx context.Context, question survey.Question) error {
	sides, err := j.sidesOfBase(ctx)
	if err != nil {
		return err
	}
	var lacking []repo.Hash
	for _, side := range sides {
		held, err := j.heldPartOf(side)
		if err != nil {
			return err
		}
		if held == "" {
			lacking = append(lacking, side)
		} else if j.onto == "" {
			j.onto = held
		}
	}
	switch {
	case len(lacking) == 0:
		return nil
	case len(sides) == 1, len(lacking) == 1 && !j.Options.Rebase:
		j.onto = lacking[0]
	default:
		if j.onto, err = j.join(ctx, sides[0], sides[1]); err != nil {
			return err
		}
	}
	return j.findSince(ctx, question)
}

// sidesOfBase returns the base's newest commit, or both the local and the fetched one if each has code of its own.
func (j *job) sidesOfBase(ctx context.Context) ([]repo.Hash, error) {
	if !j.Options.NoFetch {
		if _, err := j.Fetcher.Fetch(ctx, branches.Upstream(j.Git, j.work.Base)); err != nil {
			return nil, err
		}
	}
	tips, err := branches.TipsOf(j.Git, j.work.Base)
	if err != nil {
		return nil, err
	}
	newer, diverged, err := tips.Newer(j.Git)
	if err != nil {
		return nil, err
	}
	if newer == "" {
		return nil, schema.Errorf("the task's base %q is not in this clone; fetch it, or name another with %s",
			j.work.Base, schema.OpEdit.On(j.Record.Task).With("base", "BRANCH"))
	}
	// The pushed copy of a task's branch that was rebased here is only out of date.
	if !diverged || newer == tips.Fetched || j.Options.Stacked {
		return []repo.Hash{newer}, nil
	}
	d, err := j.Git.Compare(tips.Local, tips.Fetched)
	if err != nil {
		return nil, err
	}
	onlyBoard, err := branches.OnlyBoardDiffers(j.Git, d.MergeBase, tips.Fetched)
	if onlyBoard {
		return []repo.Hash{tips.Local}, err
	}
	return []repo.Hash{tips.Local, tips.Fetched}, err
}

// heldPartOf returns the commit of a side of the base that the branch builds on, if the side has gained no code since.
// Every sync adds a commit to the base, and the branch needs none of them.
func (j *job) heldPartOf(side repo.Hash) (repo.Hash, error) {
	d, err := j.Git.Compare(j.work.Tip, side)
	if err != nil || d.MergeBase == "" {
		return "", err
	}
	if d.Behind == 0 {
		return side, nil
	}
	onlyBoard, err := branches.OnlyBoardDiffers(j.Git, d.MergeBase, side)
	if !onlyBoard {
		return "", err
	}
	return d.MergeBase, nil
}

// join merges the two sides of the base in a commit that only the task's branch will have.
func (j *job) join(ctx context.Context, local, fetched repo.Hash) (repo.Hash, error) {
	upstream := branches.Upstream(j.Git, j.work.Base)
	merged, err := tryMerge(ctx, j.Git, local, fetched)
	if err != nil {
		return "", err
	}
	if !merged.clean {
		return "", schema.Conflict.Errorf("", "%s and %s conflict with each other in %s, so nothing was changed; "+
			"run `git pull` on %[1]s, and resolve that first", j.work.Base, upstream, report.Some(merged.conflicts))
	}
	text := message.Message{Summary: fmt.Sprintf("merge branch '%s' into %s", upstream, j.work.Base)}
	return j.Writer.Write(ctx, repo.Commit{Tree: merged.tree, Parents: []repo.Hash{local, fetched}}, text)
}

// findSince looks for commits at the bottom of the branch that the base has in another form, and that would conflict
// with it: those of a task that was squashed or rebased.
func (j *job) findSince(ctx context.Context, question survey.Question) error {
	findings, err := survey.Run(ctx, j.Git, []survey.Question{question})
	if err != nil {
		return err
	}
	if findings[0].Tip == j.work.Tip {
		j.since = findings[0].Since
	}
	if j.since != "" || !j.Options.Stacked {
		return nil
	}
	// Only the reflog of the other task's branch tells where that stood before its rebase.
	upstream := branches.Upstream(j.Git, j.work.Base)
	for _, ref := range slices.Compact([]repo.Ref{repo.BranchRef(j.work.Base), upstream.Fetched}) {
		fork, _ := j.Git.Git(ctx, "merge-base", "--fork-point", string(ref), string(j.work.Tip)) // it fails if there is none
		if fork == "" {
			continue
		}
		d, err := j.Git.Compare(repo.Hash(fork), j.onto)
		if err == nil && d.Ahead > 0 {
			j.since = repo.Hash(fork)
		}
		return err
	}
	return nil
}
