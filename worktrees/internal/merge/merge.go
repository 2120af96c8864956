// Package merge brings a task's branch into its local base. It works out the result without touching a checkout, and
// then only fast-forwards the base, so a refusal changes nothing and no merge is ever left half done.
package merge

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/record"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/rescue"
	"kangentic/worktrees/internal/survey"
	"kangentic/worktrees/internal/workdir"
)

// Merged says what Merge did.
type Merged struct {
	Branch schema.Branch `json:"branch"`
	Base   schema.Branch `json:"base"`
	// Tip is the commit of the branch that was merged.
	Tip repo.Hash `json:"tip,omitempty"`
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

// Options says what a merge does besides its defaults.
type Options struct {
	// Message is that of a merge commit.
	Message string
	// NoVerify skips git's pre-merge-commit and commit-msg hooks.
	NoVerify bool
}

// Merger merges the work of one task.
type Merger struct {
	Git *repo.Repo
	// MainCheckout is that of gitadmin.MainCheckout.
	MainCheckout string
	// Record is only read.
	Record *record.Record
	// Finding is how the work stands to the newer of the base and its upstream.
	Finding survey.Finding
	Rescues rescue.Store
	Notify  report.Notifier
	Rules   message.Rules
	Options Options
}

// Merge merges the tip of work. title and author are for a merge commit.
func (m Merger) Merge(ctx context.Context, work plan.Plan, title string, author schema.Person) (Merged, error) {
	base, err := branches.TipsOf(m.Git, work.Base)
	if err != nil {
		return Merged{}, err
	}
	into := base.Any()
	if into == "" {
		return Merged{}, fmt.Errorf("the task's base %q is not in this clone; "+
			"fetch or create it, or run `git merge %s` on another branch", work.Base, work.Branch)
	}
	m.warnOfWorktree(ctx, work.Branch)
	m.warnOfRescues(ctx)

	done := Merged{Branch: work.Branch, Base: work.Base, Tip: work.Tip}
	d, err := m.Git.Compare(work.Tip, into)
	if err != nil {
		return done, err
	}
	if d.MergeBase == "" {
		return done, fmt.Errorf("%s and %s share no history here; if this clone is shallow, run `git fetch --unshallow`",
			work.Branch, work.Base)
	}
	// Only a person's word keeps work open whose commits are all in the base.
	if d.Ahead == 0 && m.Finding.State == schema.WorkOpen && m.Finding.Tip == work.Tip {
		return done, schema.Errorf("%s already has every commit of %s, and git merges no commit twice; "+
			"if the work was reverted, bring it back with `git revert` of that revert; %s then says that it has landed",
			work.Base, work.Branch, schema.OpEdit.On(m.Record.Task).With("landed", ""))
	}
	done.HeldBy = m.heldBy(ctx, work, base)
	if done.HeldBy != "" {
		return done, nil
	}
	done.Checkout, err = m.cleanCheckoutOn(ctx, work.Base)
	if err != nil {
		return done, err
	}
	done.Commit, err = m.result(ctx, inputs{
		work:           work,
		into:           into,
		base:           base,
		canFastForward: d.Behind == 0,
		title:          title,
		checkout:       done.Checkout,
		writer: message.Writer{
			Repo:     m.Git,
			Rules:    m.Rules,
			Author:   author,
			NoVerify: m.Options.NoVerify,
			Checkout: cmp.Or(done.Checkout, m.MainCheckout),
		},
	})
	if err != nil {
		return done, err
	}
	if err := m.fastForward(ctx, work.Base, done.Checkout, done.Commit); err != nil {
		return done, fmt.Errorf("%s was not changed: %w", work.Base, err)
	}
	done.Commits = d.Ahead
	done.FastForward = done.Commit == work.Tip
	m.preparePush(ctx, work.Base, base, done.Commit)
	return done, nil
}

// heldBy names the base or its upstream, if that already has the changes of work.
func (m Merger) heldBy(ctx context.Context, work plan.Plan, base branches.Tips) string {
	if branches.Holds(ctx, m.Git, base.Local, work.Tip) {
		return string(work.Base)
	}
	if m.pullWouldBring(ctx, base, work.Tip) {
		return branches.Upstream(m.Git, work.Base).String()
	}
	// The base may have changed the same lines again since.
	if m.Finding.State != schema.WorkLanded || m.Finding.Tip != work.Tip {
		return ""
	}
	m.Notify.Infof("%s has landed before; if that was taken back, %s lets it be merged again",
		work.Branch, schema.OpEdit.On(m.Record.Task).With("landed=false", ""))
	if m.lacksFetchedCode(base.Any(), work.Base) {
		return branches.Upstream(m.Git, work.Base).String()
	}
	return string(work.Base)
}

// pullWouldBring reports whether the upstream has the changes of tip, in commits that the local base lacks.
// A local base that had the changes and has reverted them gains nothing by a pull.
func (m Merger) pullWouldBring(ctx context.Context, base branches.Tips, tip repo.Hash) bool {
	if base.Fetched == base.Local || !branches.Holds(ctx, m.Git, base.Fetched, tip) {
		return false
	}
	if base.Local == "" {
		return true
	}
	d, err := m.Git.Compare(base.Local, base.Fetched)
	return err != nil || !branches.Holds(ctx, m.Git, d.MergeBase, tip)
}

// lacksFetchedCode reports whether the base's upstream has code that into lacks, or may have.
func (m Merger) lacksFetchedCode(into repo.Hash, base schema.Branch) bool {
	newest, err := branches.BaseTip(m.Git, base)
	if err != nil || newest == into {
		return err != nil
	}
	onlyBoard, _ := branches.OnlyBoardDiffers(m.Git, into, newest)
	return !onlyBoard
}

// inputs are what the result of a merge is made from.
type inputs struct {
	work           plan.Plan
	into           repo.Hash
	base           branches.Tips
	canFastForward bool
	title          string
	// tip is what gets merged: see withBoardFiles.
	tip repo.Hash
	// checkout is where the base is checked out, if it is.
	checkout string
	writer   message.Writer
}

// result returns the commit that the base is to stand at. It follows merge.ff.
func (m Merger) result(ctx context.Context, in inputs) (repo.Hash, error) {
	fastForward, err := m.Git.Setting(ctx, "merge.ff")
	if err != nil {
		return "", err
	}
	in.tip, err = m.withBoardFiles(ctx, in)
	if err != nil {
		return "", err
	}
	if in.canFastForward && fastForward != "false" {
		return in.tip, nil
	}
	if fastForward == "only" {
		return "", fmt.Errorf("%s has moved on and git's merge.ff is \"only\"; rebase %s onto it first",
			in.work.Base, in.work.Branch)
	}
	tree, err := m.mergeTrees(ctx, in.work, in.into, in.tip)
	if err != nil {
		return "", err
	}
	commit, err := m.writeCommit(ctx, tree, in)
	if err != nil {
		return "", fmt.Errorf("%s was not changed: %w", in.work.Base, err)
	}
	return commit, nil
}

func (m Merger) writeCommit(ctx context.Context, tree repo.Hash, in inputs) (repo.Hash, error) {
	if !m.Options.NoVerify {
		if err := m.runPreMergeHook(ctx, tree, in); err != nil {
			return "", err
		}
	}
	commit := repo.Commit{Tree: tree, Parents: []repo.Hash{in.into, in.tip}}
	return in.writer.Write(ctx, commit, message.Message{
		Summary: fmt.Sprintf("merge branch '%s'", in.work.Branch),
		Details: []string{fmt.Sprintf("Task %s: %s", m.Record.Task, in.title)},
		Own:     m.Options.Message,
	})
}

func (m Merger) mergeTrees(ctx context.Context, work plan.Plan, into, tip repo.Hash) (repo.Hash, error) {
	// The commits that have landed by a squash are left out, unless that squash has yet to be pulled.
	if m.Finding.Tip == work.Tip && !m.lacksFetchedCode(into, work.Base) {
		var err error
		if into, err = survey.WithLanded(m.Git, into, m.Finding.Since); err != nil {
			return "", err
		}
	}
	output, err := m.Git.Git(ctx,
		"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", string(into), string(tip))
	result := workdir.SplitZ(output) // the tree, then the files that conflict
	if repo.ExitCode(err) == 1 && len(result) > 0 {
		return "", m.errConflict(work, result[1:])
	}
	if err != nil {
		return "", err
	}
	return repo.Hash(result[0]), nil
}

func (m Merger) errConflict(work plan.Plan, files []string) error {
	const shown = 20
	list := strings.Join(files[:min(len(files), shown)], ", ")
	if len(files) > shown {
		list += fmt.Sprintf(", and %d more", len(files)-shown)
	}
	where := "on that branch"
	if m.Record.Live() {
		where = "in " + m.Record.Checkout()
	}
	return schema.Errorf("%s conflicts with %s in %s, so nothing was changed; "+
		"run `git merge %s` %s, resolve the conflicts, and try again; if it was squashed with changes, %s says so",
		work.Branch, work.Base, cmp.Or(list, "a renamed folder"), work.Base, where,
		schema.OpEdit.On(m.Record.Task).With("landed", ""))
}

// fastForward moves base, and the files of its checkout if it has one. Plain `git merge` would overwrite an ignored
// file, such as .env, that the branch has committed.
func (m Merger) fastForward(ctx context.Context, base schema.Branch, checkout string, to repo.Hash) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt must not leave half of the files updated
	if checkout == "" {
		return m.Git.FastForward(ctx, base, to)
	}
	_, err := m.Git.Run(ctx, repo.Command{
		Dir: checkout,
		Args: []string{
			"merge", "--quiet", "--ff-only", "--no-autostash", "--no-squash", "--no-overwrite-ignore", string(to),
		},
		Env: []string{"KANGENTIC_HOOKS=0"}, // nobody would see what our hook prints
	})
	return err
}

// preparePush sets the upstream of a base that the merge created, and says if a push needs a pull first. The merge
// is done, so nothing here fails it.
func (m Merger) preparePush(ctx context.Context, base schema.Branch, before branches.Tips, tip repo.Hash) {
	upstream := branches.Upstream(m.Git, base)
	if before.Local == "" && upstream.Tracking != "" {
		_, _ = gitadmin.RunExclusively(ctx, m.Git,
			"branch", "--quiet", "--set-upstream-to="+string(upstream.Tracking), "--", string(base))
	}
	if before.Fetched == "" {
		return
	}
	m.Git.Close() // to see a commit that git wrote
	d, err := m.Git.Compare(tip, before.Fetched)
	if err != nil || d.Behind == 0 {
		return
	}
	m.Notify.Infof("%s lacks %s of %s; pull before you push", base, report.Commits(d.Behind), upstream)
}
