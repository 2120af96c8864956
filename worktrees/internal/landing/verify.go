package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
)

// withoutOurHooks silences kangentic's own git hooks, whose advice is for a person's commits and pulls.
const withoutOurHooks = "KANGENTIC_HOOKS=0"

// passed is code that the hooks and the checks have accepted: its tree before the hooks ran, and after.
type passed struct{ merged, final repo.Hash }

// build sets the result's commit to one that has passed the hooks and the checks.
func (l *Lander) build(ctx context.Context, c change, tree repo.Hash, result *Result) error {
	final, err := l.carryOver(ctx, tree)
	if err != nil {
		return err
	}
	if final != "" {
		result.Judged = true
		result.Commit, err = c.commit(ctx, result.Onto, final)
		return err
	}
	final, result.Commit, err = l.stage(ctx, c, result.Onto, tree)
	if err != nil {
		return err
	}
	if err := l.checkTeamFile(result.Onto, result.Commit); err != nil {
		return err
	}
	result.Judged = true
	if err := l.Options.Check(ctx, l.scratch.Files().Path); err != nil {
		return err
	}
	altered, err := l.scratch.Differences(ctx, result.Commit)
	if err != nil {
		return err
	}
	if len(altered) > 0 {
		return &AlteredError{Files: altered}
	}
	l.passed = passed{merged: tree, final: final}
	return nil
}

// carryOver returns the final tree if the same code has passed in an earlier try, and only board files have moved since.
func (l *Lander) carryOver(ctx context.Context, tree repo.Hash) (final repo.Hash, err error) {
	if l.passed == (passed{}) {
		return "", nil
	}
	same, err := l.objects().sameCode(l.passed.merged, tree)
	if !same || err != nil {
		return "", err
	}
	withHooksEdits, err := l.objects().replay(ctx, l.passed.final, l.passed.merged, tree)
	if !withHooksEdits.clean || err != nil {
		return "", err
	}
	return withHooksEdits.tree, nil
}

// stage leaves the scratch worktree prepared, and on the final commit.
func (l *Lander) stage(ctx context.Context, c change, onto, tree repo.Hash) (final, commit repo.Hash, err error) {
	l.Options.Progress(Preparing)
	if l.scratch == nil {
		if l.scratch, err = l.Pool.Take(ctx, onto); err != nil {
			return "", "", err
		}
	}
	ctx, err = l.scratch.Tether(ctx)
	if err != nil {
		return "", "", err
	}
	if err := l.fill(ctx, onto, tree); err != nil {
		return "", "", fmt.Errorf("prepare the scratch worktree %s: %w", l.scratch.Files().Path, err)
	}
	final, err = l.runHooks(ctx, c.hooks(), onto, tree)
	if err != nil {
		return "", "", err
	}
	commit, err = c.commit(ctx, onto, final)
	if err != nil {
		return "", "", err
	}
	return final, commit, l.scratch.PointAt(ctx, commit)
}

// fill shows the change as staged on top of onto, which is how a commit hook expects to find it.
func (l *Lander) fill(ctx context.Context, onto, tree repo.Hash) error {
	if err := l.scratch.PointAt(ctx, onto); err != nil {
		return err
	}
	if err := l.scratch.Show(ctx, tree); err != nil {
		return err
	}
	if err := l.scratch.Clean(ctx); err != nil {
		return err
	}
	scripted, err := l.Prepare(ctx, l.scratch)
	if !scripted || err != nil {
		return err
	}
	return l.scratch.Show(ctx, tree) // an install may have rewritten a lock file
}

// runHooks returns the tree as the hooks leave it. As in `git commit`, what they stage is a part of the commit. All else
// that they write is taken back, so that the checks see just what would land. The hooks are the main checkout's,
// which the task's branch cannot change.
func (l *Lander) runHooks(ctx context.Context, names []string, onto, tree repo.Hash) (repo.Hash, error) {
	present, err := l.presentHooks(ctx, names)
	if len(present) == 0 || err != nil {
		return tree, err
	}
	l.Options.Progress(Hooks)
	folder, err := repo.HooksDir(ctx, l.Git)
	if err != nil {
		return "", err
	}
	prepared, err := l.scratch.Untracked(ctx)
	if err != nil {
		return "", err
	}
	hook := repo.Hook{Dir: l.scratch.Files().Path, Folder: folder, Author: l.Options.Author, Env: []string{withoutOurHooks}}
	for _, name := range present {
		err := repo.RunHook(ctx, l.Git, hook, name)
		if refusal, refused := errors.AsType[*repo.HookError](err); refused {
			return "", &FilesRefusedError{HookError: refusal}
		}
		if err != nil {
			return "", err
		}
	}
	final, err := l.takeStaged(ctx, onto, tree)
	if err != nil {
		return "", err
	}
	if err := l.scratch.Show(ctx, final); err != nil {
		return "", err
	}
	return final, l.scratch.CleanExcept(ctx, prepared)
}

func (l *Lander) presentHooks(ctx context.Context, names []string) ([]string, error) {
	if l.Options.NoVerify {
		return nil, nil
	}
	var present []string
	for _, name := range names {
		has, err := repo.HasHook(ctx, l.Git, name)
		if err != nil {
			return nil, err
		}
		if has {
			present = append(present, name)
		}
	}
	return present, nil
}

// takeStaged returns the tree with what the hooks have staged, apart from their edits of board files.
func (l *Lander) takeStaged(ctx context.Context, onto, tree repo.Hash) (repo.Hash, error) {
	staged, err := l.scratch.Staged(ctx)
	if staged == tree || err != nil {
		return tree, err
	}
	before, err := l.objects().standIn(tree, onto)
	if err != nil {
		return "", err
	}
	final, err := l.objects().keepBoardFiles(before, staged)
	if err != nil {
		return "", err
	}
	edited, err := l.objects().differences(ctx, tree, final, anyChange)
	if len(edited) > 0 {
		l.Notify.Infof("git's hooks changed %s; that is checked and landed with the rest", list(edited))
	}
	return final, err
}

// writer runs the hooks for messages in the main checkout, whose tools are installed and whose rules no branch changes.
func (l *Lander) writer() message.Writer {
	writer := message.Writer{
		Repo:     l.Git,
		Rules:    l.Rules,
		Author:   l.Options.Author,
		NoVerify: l.Options.NoVerify,
		Checkout: l.MainCheckout,
	}
	if l.scratch != nil {
		writer.Index = l.scratch.Index()
		writer.Checkout = cmp.Or(writer.Checkout, l.scratch.Files().Path)
	}
	return writer
}
