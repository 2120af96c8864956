package githook

import (
	"context"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// rebase is the folder in which git keeps a rebase while it runs. It is empty when there is none.
type rebase string

func rebaseIn(r *repo.Repo) rebase {
	for _, name := range []string{"rebase-merge", "rebase-apply"} {
		if dir := filepath.Join(r.GitDir, name); exists(dir) {
			return rebase(dir)
		}
	}
	return ""
}

func (b rebase) read(name string) string {
	if b == "" {
		return ""
	}
	return strings.TrimSpace(readText(filepath.Join(string(b), name)))
}

func (b rebase) from() repo.Hash { return repo.Hash(b.read("orig-head")) }
func (b rebase) onto() repo.Hash { return repo.Hash(b.read("onto")) }

// branch is empty for a rebase of a detached HEAD.
func (b rebase) branch() schema.Branch {
	if branch, ok := repo.Ref(b.read("head-name")).Branch(); ok {
		return branch
	}
	return ""
}

// endsAtOnto reports whether a rebase that has just checked out its base will
// neither stop nor commit. Git then calls no later hook.
func (b rebase) endsAtOnto(ctx context.Context, r *repo.Repo) bool {
	todo := filepath.Join(string(b), "git-rebase-todo")
	if !exists(todo) {
		return false
	}
	for line := range strings.Lines(readText(todo)) {
		if !b.staysAtOnto(ctx, r, line) {
			return false
		}
	}
	return true
}

// staysAtOnto reports whether one line of the rebase's todo list will neither stop nor commit.
func (b rebase) staysAtOnto(ctx context.Context, r *repo.Repo, line string) bool {
	words := strings.Fields(line)
	if len(words) == 0 {
		return true
	}
	switch words[0] {
	case "noop", "drop", "label", "update-ref":
		return true
	case "reset":
		return len(words) > 1 && words[1] == "onto"
	case "pick":
		return len(words) > 1 && b.drops(ctx, r, repo.Hash(words[1]))
	}
	return false
}

// drops reports whether the base already has all that a commit does, as after a
// squash merge. Git 2.39 lacks --merge-base, but does call post-rewrite for such a commit.
func (b rebase) drops(ctx context.Context, r *repo.Repo, commit repo.Hash) bool {
	if !exists(filepath.Join(string(b), "drop_redundant_commits")) {
		return false
	}
	onto := string(b.onto())
	parent := string(commit) + "^"
	picked, err := r.Git(ctx, "merge-tree", "--write-tree", "--merge-base="+parent, onto, string(commit))
	if err != nil {
		return false
	}
	list, _ := r.Git(ctx, "rev-parse", onto+"^{tree}", string(commit)+"^{tree}", parent+"^{tree}")
	trees := strings.Fields(list)
	if len(trees) != 3 {
		return false
	}
	addsNothing := trees[0] == picked
	// Git keeps a commit that was empty from the start.
	wasEmpty := trees[1] == trees[2]
	return addsNothing && !wasEmpty
}

// appliesNothing reports whether a checkout starts a rebase by the apply backend that has no commit to apply.
func appliesNothing(ctx context.Context, r *repo.Repo, checkout Call) bool {
	branch, _ := r.CurrentBranch()
	if branch != "" || !strings.Contains(lastMove(ctx, r), "(start): checkout ") {
		return false
	}
	if head, _ := r.Resolve(repo.Head); head != repo.Hash(checkout.arg(1)) {
		return false
	}
	left, err := r.Git(ctx, "rev-list", "-1", "--cherry-pick", "--right-only", "--no-merges", "HEAD...ORIG_HEAD")
	return left == "" && err == nil
}

// trackingBranchAt returns a local branch that stands at commit and has an upstream, if there is one.
func trackingBranchAt(ctx context.Context, r *repo.Repo, commit repo.Hash) schema.Branch {
	list, _ := r.Git(ctx, "for-each-ref", "--points-at="+string(commit),
		"--format=%(if)%(upstream)%(then)%(refname:lstrip=2)%(end)", "refs/heads")
	branches := strings.Fields(list)
	if len(branches) == 0 {
		return ""
	}
	return schema.Branch(branches[0])
}
