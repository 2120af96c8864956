package update

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/survey"
)

// rebase copies the branch's own commits on top of the base, and returns the last copy. Like git's, it leaves out
// merge commits, and those whose changes the base has.
func (j *job) rebase(ctx context.Context) (repo.Hash, error) {
	if err := j.checkPushed(); err != nil || j.done.Obstacle != "" {
		return "", err
	}
	hook := repo.Hook{Dir: j.Writer.Checkout, Author: j.Writer.Author}
	if err := repo.RunHook(ctx, j.Git, hook, "pre-rebase", string(j.onto), string(j.work.Branch)); err != nil {
		return "", err
	}
	own, err := j.ownCommits(ctx, "--no-merges", "--cherry-pick")
	if err != nil {
		return "", err
	}
	tip := j.onto
	var restored []string
	for _, original := range own {
		picked, err := j.pick(ctx, original, tip)
		if err != nil {
			return "", err
		}
		if !picked.clean {
			j.stop(Conflict, picked.conflicts)
			return "", nil
		}
		restored = append(restored, picked.restored...)
		if tip, err = j.copyCommit(ctx, original, picked.tree, tip); err != nil {
			return "", err
		}
	}
	if err := j.checkMerges(ctx, tip); err != nil {
		return "", err
	}
	slices.Sort(restored)
	j.mentionRestored(slices.Compact(restored))
	return tip, nil
}

// ownCommits lists those of the branch that the base lacks, oldest first.
func (j *job) ownCommits(ctx context.Context, options ...string) ([]repo.Hash, error) {
	args := slices.Concat([]string{"rev-list", "--reverse", "--topo-order", "--right-only"}, options)
	args = append(args, fmt.Sprintf("%s...%s", j.onto, j.work.Tip))
	if j.since != "" {
		args = append(args, "^"+string(j.since))
	}
	output, err := j.Git.Git(ctx, append(args, "--")...)
	var commits []repo.Hash
	for _, line := range strings.Fields(output) {
		commits = append(commits, repo.Hash(line))
	}
	return commits, err
}

// pick applies the change of one commit to the files of another.
func (j *job) pick(ctx context.Context, original, onto repo.Hash) (mergedTree, error) {
	commit, err := j.Git.Commit(original)
	if err != nil {
		return mergedTree{}, err
	}
	if len(commit.Parents) == 0 {
		return mergedTree{}, fmt.Errorf("%s has a first commit of its own, so it cannot be rebased; "+
			"update it without --rebase", j.work.Branch)
	}
	target, err := j.Git.Commit(onto)
	if err != nil {
		return mergedTree{}, err
	}
	// With the original's parent for its only one, the stand-in makes that the merge's base.
	standIn, err := j.Git.WriteCommit(
		repo.Commit{Tree: target.Tree, Parents: commit.Parents}, string(j.Writer.Author), "Stand in for a rebased commit")
	if err != nil {
		return mergedTree{}, err
	}
	return j.mergeTrees(ctx, standIn, original)
}

// copyCommit keeps the original's author, date and message. It returns parent for a commit that has become empty.
func (j *job) copyCommit(ctx context.Context, original, tree, parent repo.Hash) (repo.Hash, error) {
	below, err := j.Git.Commit(parent)
	if err != nil {
		return "", err
	}
	hadChanges, err := j.hasChanges(original)
	if err != nil || hadChanges && tree == below.Tree {
		return parent, err
	}
	output, err := j.Git.Git(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--date=raw", "--encoding=UTF-8",
		"--format=%an%x00%ae%x00%ad%x00%B", string(original), "--")
	if err != nil {
		return "", err
	}
	fields := strings.SplitN(output, "\x00", 4)
	sign, err := j.Git.Setting(ctx, "commit.gpgSign")
	if err != nil {
		return "", err
	}
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", string(tree), "-p", string(parent)}
	if sign == "true" {
		args = append(args, "--gpg-sign")
	}
	copied, err := j.Git.Run(ctx, repo.Command{
		Args:  args,
		Stdin: []byte(strings.TrimRight(fields[3], "\n") + "\n"),
		Env:   []string{"GIT_AUTHOR_NAME=" + fields[0], "GIT_AUTHOR_EMAIL=" + fields[1], "GIT_AUTHOR_DATE=@" + fields[2]},
	})
	return repo.Hash(copied), err
}

func (j *job) hasChanges(hash repo.Hash) (bool, error) {
	commit, err := j.Git.Commit(hash)
	if err != nil {
		return false, err
	}
	parent, err := j.Git.Commit(commit.Parents[0])
	return parent.Tree != commit.Tree, err
}

// checkMerges refuses a rebase that would lose what was changed in one of the branch's merge commits.
func (j *job) checkMerges(ctx context.Context, rebased repo.Hash) error {
	merges, err := j.ownCommits(ctx, "--merges")
	if err != nil || len(merges) == 0 {
		return err
	}
	onto, err := survey.WithLanded(j.Git, j.onto, j.since)
	if err != nil {
		return err
	}
	merged, err := j.mergeTrees(ctx, j.work.Tip, onto)
	if err != nil {
		return err
	}
	result, err := j.Git.Commit(rebased)
	if err != nil || merged.clean && merged.tree == result.Tree {
		return err
	}
	return schema.Conflict.Errorf("", "a rebase would lose changes that were made in a merge commit of %s; "+
		"update it without --rebase", j.work.Branch)
}

// checkPushed stops a rebase that would replace commits which others may have.
func (j *job) checkPushed() error {
	pushed, err := j.Git.Resolve(branches.PushedAs(j.Git, j.work.Branch).Fetched)
	if err != nil || pushed == "" || j.Options.Rewrite {
		return err
	}
	shared, err := j.Git.Compare(j.work.Tip, pushed)
	if err != nil || shared.MergeBase == "" {
		return err
	}
	d, err := j.Git.Compare(shared.MergeBase, j.onto)
	if err == nil && d.Ahead > 0 {
		j.stop(Pushed, nil)
	}
	return err
}

// noteRewriting finds out whether the branch, as it stands now, can only be pushed by force.
func (j *job) noteRewriting() error {
	pushed, err := j.Git.Resolve(branches.PushedAs(j.Git, j.work.Branch).Fetched)
	if err != nil || pushed == "" || j.done.Method != Rebased {
		return err
	}
	d, err := j.Git.Compare(pushed, j.done.Tip)
	j.done.Rewrote = d.Ahead > 0
	return err
}
