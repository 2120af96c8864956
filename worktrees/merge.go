package worktrees

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Merged says what Merge did.
type Merged struct {
	Branch schema.Branch `json:"branch"`
	Base   schema.Branch `json:"base"`
	// Commits counts the branch's commits that the base gained. With none, there was nothing to merge.
	Commits int `json:"commits"`
	// HeldBy is the base or its upstream, if that already had the branch's changes.
	HeldBy string `json:"heldBy,omitempty"`
	// Commit is the base's new tip.
	Commit      repo.Hash `json:"commit,omitempty"`
	FastForward bool      `json:"fastForward"`
	// Checkout is where the base is checked out, if its files were updated.
	Checkout string `json:"checkout,omitempty"`
}

// Merge brings the task's branch into its local base. It works out the result without touching a checkout, and then
// only fast-forwards the base, so a refusal changes nothing and no merge is ever left half done.
func (m *Manager) Merge(ctx context.Context, req Request, author schema.Person) (Merged, error) {
	if err := req.checkNames(); err != nil {
		return Merged{}, err
	}
	ctx, j, err := m.begin(ctx, req.Task)
	if err != nil {
		return Merged{}, err
	}
	defer j.git.Close()
	p, err := j.findWork(ctx, req)
	if err != nil {
		return Merged{}, err
	}
	local, fetched, err := baseTips(j.git, p.base)
	if err != nil {
		return Merged{}, err
	}
	into := cmp.Or(local, fetched)
	if into == "" {
		return Merged{}, fmt.Errorf("the task's base %q is not in this clone; fetch or create it, or run `git merge %s` on another branch", p.base, p.branch)
	}
	j.warnOfUncommitted(ctx, p.branch)

	done := Merged{Branch: p.branch, Base: p.base}
	d, err := j.git.Compare(p.tip, into)
	upstream := upstreamOf(j.git, p.base)
	switch {
	case err != nil:
		return done, err
	case d.MergeBase == "":
		return done, fmt.Errorf("%s and %s share no history here; if this clone is shallow, run `git fetch --unshallow`", p.branch, p.base)
	case j.holds(ctx, local, p.tip):
		done.HeldBy = string(p.base)
		return done, nil
	case fetched != local && j.holds(ctx, fetched, p.tip):
		done.HeldBy = upstream.String()
		return done, nil
	}
	if done.Checkout, err = j.cleanCheckoutOn(ctx, p.base); err != nil {
		return done, err
	}
	if done.Commit, err = j.mergeResult(ctx, req, p, into, d.Behind == 0, author); err != nil {
		return done, err
	}
	if err := j.advance(ctx, p.base, done.Checkout, done.Commit); err != nil {
		return done, fmt.Errorf("%s was not changed: %w", p.base, err)
	}
	done.Commits = d.Ahead
	done.FastForward = done.Commit == p.tip
	j.followUpstream(ctx, p.base, done.Commit, fetched, local == "")
	return done, nil
}

// mergeResult returns the commit that the base is to stand at. It follows merge.ff and commit.gpgSign.
func (j *job) mergeResult(ctx context.Context, req Request, p plan, into repo.Hash, canFastForward bool, author schema.Person) (repo.Hash, error) {
	fastForward, errFF := j.git.Setting(ctx, "merge.ff")
	sign, errSign := j.git.Setting(ctx, "commit.gpgSign")
	switch err := cmp.Or(errFF, errSign); {
	case err != nil:
		return "", err
	case canFastForward && fastForward != "false":
		return p.tip, nil
	case fastForward == "only":
		return "", fmt.Errorf("%s has moved on and git's merge.ff is \"only\"; rebase %s onto it first", p.base, p.branch)
	}
	output, err := j.git.Git(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(into), string(p.tip))
	result := fields(output) // the tree, then the files that conflict
	if repo.ExitCode(err) == 1 && len(result) > 0 {
		return "", j.errConflict(p, result[1:])
	} else if err != nil {
		return "", err
	}
	commit := repo.Commit{Tree: repo.Hash(result[0]), Parents: []repo.Hash{into, p.tip}}
	message := fmt.Sprintf("Merge branch '%s'\n\nTask %s: %s", p.branch, j.task, schema.OneLine(req.Title))
	if sign == "true" {
		return j.git.WriteSignedCommit(ctx, commit, message)
	}
	return j.git.WriteCommit(commit, string(author), message)
}

func (j *job) errConflict(p plan, files []string) error {
	const shown = 20
	if len(files) > shown {
		files = append(files[:shown:shown], fmt.Sprintf("and %d more", len(files)-shown))
	}
	where := "on that branch"
	if w, live, _ := j.Lookup(j.task); live {
		where = "in " + w.Path
	}
	return fmt.Errorf("%s conflicts with %s in %s, so nothing was changed; run `git merge %[2]s` %[4]s, resolve the conflicts, and try again",
		p.branch, p.base, cmp.Or(strings.Join(files, ", "), "a renamed folder"), where)
}

// advance fast-forwards base. Plain `git merge` would overwrite an ignored file, such as .env, that the branch has committed.
func (j *job) advance(ctx context.Context, base schema.Branch, checkout string, to repo.Hash) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt must not leave half of the files updated
	if checkout == "" {
		return j.git.FastForward(ctx, base, to)
	}
	_, err := j.git.Run(ctx, repo.Command{
		Dir: checkout, Args: []string{"merge", "--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", string(to)},
		Env: []string{"KANGENTIC_HOOKS=0"}, // nobody would see what our hook prints
	})
	return err
}

// followUpstream prepares the push that comes next. The merge is done, so nothing here fails it.
func (j *job) followUpstream(ctx context.Context, base schema.Branch, tip, fetched repo.Hash, created bool) {
	upstream := upstreamOf(j.git, base)
	if created && upstream.Tracking != "" {
		_ = j.exclusively(func() error {
			_, err := j.git.Git(ctx, "branch", "--quiet", "--set-upstream-to="+string(upstream.Tracking), "--", string(base))
			return err
		})
	}
	if fetched == "" {
		return
	}
	j.git.Close() // to see a commit that git wrote
	if d, err := j.git.Compare(tip, fetched); err == nil && d.Behind > 0 {
		j.notify("%s lacks %s of %s; pull before you push", base, commits(d.Behind), upstream)
	}
}
