package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/survey"
	"kangentic/worktrees/internal/workdir"
)

// resolution is a conflict that was left in a checkout to be resolved. It is kept in that checkout's git folder until
// an update has seen how it ended.
type resolution struct {
	private.Versioned
	// The branch stood at Before, and is to take in Onto.
	Before repo.Hash `json:"before"`
	Onto   repo.Hash `json:"onto"`
	// Stop is the commit at which git last stopped.
	Stop repo.Hash `json:"stop"`
	// Files holds each file that has had a conflict, with a digest of it as git left it.
	Files map[string]schema.Digest `json:"files"`
}

// site is the task's checkout, seen for what git has left unfinished there.
type site struct{ *repo.Repo }

func (s site) resolutionFile() string { return filepath.Join(s.GitDir, "kangentic-update.json") }

// hashIn returns the first commit that one of git's own files names, or none.
func (s site) hashIn(name string) repo.Hash {
	data, _ := os.ReadFile(filepath.Join(s.GitDir, name))
	first, _, _ := strings.Cut(string(data), "\n")
	return repo.Hash(first)
}

// onto is what the unfinished merge or rebase takes in. It is empty for any other operation.
func (s site) onto() repo.Hash { return cmp.Or(s.hashIn("rebase-merge/onto"), s.hashIn("MERGE_HEAD")) }

func (s site) stoppedAt() repo.Hash {
	return cmp.Or(s.hashIn("rebase-merge/stopped-sha"), s.hashIn("MERGE_HEAD"))
}

func (s site) digestOf(path string) schema.Digest {
	data, _ := os.ReadFile(filepath.Join(s.Checkout, path)) // a file that is gone differs from any that had a conflict
	return schema.DigestOf(string(data))
}

// begin runs the merge or the rebase that is known to conflict, in the task's checkout.
func (j *job) begin(ctx context.Context) error {
	if !j.Record.Live() || j.Record.Checkout() != j.done.Checkout {
		return nil // the conflict stays the obstacle
	}
	uncommitted, err := workdir.At(j.Git, j.done.Checkout).Changed(ctx, "no")
	if err != nil {
		return err
	}
	untracked, err := j.untrackedInTheWay(ctx)
	if err != nil {
		return err
	}
	if inTheWay := slices.Concat(uncommitted, untracked); len(inTheWay) > 0 {
		j.stop(Uncommitted, inTheWay)
		return nil
	}
	checkout, err := repo.Open(j.done.Checkout)
	if err != nil {
		return err
	}
	defer checkout.Close()
	ctx = context.WithoutCancel(ctx)
	if j.work.Tip != j.work.Local {
		if err := j.moveBranch(ctx, j.work.Tip); err != nil {
			return err
		}
		j.done.Tip = j.work.Tip
	}
	if err := j.runToConflict(ctx, site{checkout}); err != nil {
		return err
	}
	j.done.Begun = true
	return j.carryOn(ctx, site{checkout}, &resolution{Before: j.work.Tip, Onto: j.onto})
}

func (j *job) runToConflict(ctx context.Context, at site) error {
	if j.Options.Rebase {
		below := cmp.Or(j.since, j.onto)
		_, err := j.inCheckout(ctx, "rebase", "--quiet", "--no-verify", "--no-autostash", "--onto", string(j.onto), string(below))
		if at.Operation() != "" {
			return nil
		}
		return err
	}
	// A message that the repository's hook refuses is better known before anyone has resolved the conflict.
	text, err := j.Writer.Text(ctx, mergeMessage(j))
	if err != nil {
		return err
	}
	onto, err := survey.WithLanded(j.Git, j.onto, j.since)
	if err != nil {
		return err
	}
	_, err = j.inCheckout(ctx, "merge", "--quiet", "--no-ff", "--no-commit", "--no-squash", "--no-autostash", string(onto))
	if at.Operation() == "" {
		return err
	}
	// The commit is to have the base itself for a parent, and our message, whoever makes it.
	return errors.Join(
		os.WriteFile(filepath.Join(at.GitDir, "MERGE_HEAD"), []byte(j.onto+"\n"), 0o666),
		os.WriteFile(filepath.Join(at.GitDir, "MERGE_MSG"), []byte(text+"\n"), 0o666),
	)
}

// concludeEarlier deals with a merge or a rebase that was left in the task's checkout.
func (j *job) concludeEarlier(ctx context.Context) error {
	if !j.Record.Live() {
		return nil
	}
	checkout, err := repo.Open(j.Record.Checkout())
	if err != nil {
		return err
	}
	defer checkout.Close()
	at := site{checkout}
	j.done.Checkout = j.Record.Checkout()
	var left resolution
	if _, err := private.ReadJSON(at.resolutionFile(), &left); err != nil {
		left = resolution{} // a damaged record is as none
	}
	operation := at.Operation()
	switch {
	case operation == "" && left.Onto == "", operation != "" && !j.isAboutBranch(at):
		return nil
	case operation != "" && at.onto() == "":
		return errBusy(j.done.Checkout, operation)
	case operation != "" && at.onto() != left.Onto && !j.Options.Begin:
		unmerged, err := j.unmerged(ctx) // someone else began it, and it is theirs to finish
		j.stopHalfWay(at, unmerged)
		return err
	case operation != "" && at.onto() != left.Onto:
		left = resolution{Before: j.work.Local, Onto: at.onto()}
	}
	return j.carryOn(context.WithoutCancel(ctx), at, &left)
}

// isAboutBranch reports whether what is unfinished in a checkout will change the task's branch.
func (j *job) isAboutBranch(at site) bool {
	current, _ := at.CurrentBranch()
	rebased, _ := os.ReadFile(filepath.Join(at.GitDir, "rebase-merge", "head-name"))
	isRebased := repo.Ref(strings.TrimSpace(string(rebased))) == repo.BranchRef(j.work.Branch)
	return current == j.work.Branch || isRebased || current == "" && len(rebased) == 0
}

func (j *job) stopHalfWay(at site, files []string) {
	j.stop(HalfWay, files)
	j.done.Operation = at.Operation()
	j.done.Stop = at.stoppedAt()
}

// carryOn takes a merge or a rebase as far as its conflicts are resolved, and judges the result if that is to the end.
func (j *job) carryOn(ctx context.Context, at site, left *resolution) error {
	j.onto = left.Onto
	for at.Operation() != "" {
		unresolved, err := j.unresolved(ctx, at, left)
		if err != nil {
			return err
		}
		if len(unresolved) > 0 {
			j.stopHalfWay(at, unresolved)
			return nil
		}
		if err := j.commitResolved(ctx, at); err != nil {
			return err
		}
	}
	return j.judge(at, left)
}

// unresolved lists the files that still conflict. One counts as resolved if it has no markers, and has been changed or
// staged: a conflict in a binary or a deleted file never had any.
func (j *job) unresolved(ctx context.Context, at site, left *resolution) ([]string, error) {
	unmerged, err := j.unmerged(ctx)
	if err != nil {
		return nil, err
	}
	if unmerged, err = j.settleBoardFiles(ctx, unmerged); err != nil {
		return nil, err
	}
	if left.Stop != at.stoppedAt() {
		if err := left.noteStop(at, unmerged); err != nil {
			return nil, err
		}
	}
	var unresolved []string
	for _, path := range sortedPaths(left.Files) {
		content, _ := os.ReadFile(filepath.Join(at.Checkout, path)) // a file that is gone has no markers
		isUntouched := slices.Contains(unmerged, path) && at.digestOf(path) == left.Files[path]
		if isUntouched || j.hasNewMarkers(path, content, left) {
			unresolved = append(unresolved, path)
		}
	}
	return unresolved, nil
}

func (r *resolution) noteStop(at site, unmerged []string) error {
	r.Versioned = private.Current()
	r.Stop = at.stoppedAt()
	if r.Files == nil {
		r.Files = map[string]schema.Digest{}
	}
	for _, path := range unmerged {
		r.Files[path] = at.digestOf(path)
	}
	return private.WriteJSON(at.resolutionFile(), r)
}

func (j *job) unmerged(ctx context.Context) ([]string, error) {
	output, err := j.inCheckout(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")
	return slices.Compact(workdir.SplitZ(output)), err
}

// settleBoardFiles resolves the board's files as the base has them, and returns the others.
func (j *job) settleBoardFiles(ctx context.Context, unmerged []string) ([]string, error) {
	var others []string
	for _, path := range unmerged {
		if !j.isBoardFile(path) {
			others = append(others, path)
			continue
		}
		entry, err := j.Git.Lookup(j.onto, path)
		if err != nil {
			return nil, err
		}
		args := []string{"checkout", "--quiet", string(j.onto), "--", path}
		if entry.Hash == "" {
			args = []string{"rm", "--quiet", "--force", "--", path}
		}
		if _, err := j.inCheckout(ctx, args...); err != nil {
			return nil, err
		}
	}
	return others, nil
}

// commitResolved concludes a merge, or takes a rebase on to its next conflict.
func (j *job) commitResolved(ctx context.Context, at site) error {
	if _, err := j.inCheckout(ctx, "add", "--update"); err != nil {
		return err
	}
	if at.Operation() == "rebase" {
		before := at.stoppedAt()
		_, err := j.inCheckout(ctx, "rebase", "--continue")
		if stop := at.stoppedAt(); stop != "" && stop != before {
			return nil
		}
		return err
	}
	text, err := j.Writer.Text(ctx, mergeMessage(j))
	if err != nil {
		return err
	}
	_, err = j.inCheckout(ctx, "commit", "--quiet", "--no-verify", "--cleanup=whitespace", "--message", text)
	return err
}

// Abandon takes back a merge or a rebase that an update has just begun in a checkout.
func Abandon(ctx context.Context, checkout string) error {
	r, err := repo.Open(checkout)
	if err != nil {
		return err
	}
	defer r.Close()
	if operation := r.Operation(); operation != "" {
		if _, err := r.Git(ctx, operation, "--abort"); err != nil {
			return fmt.Errorf("take back the %s in %s: %w", operation, checkout, err)
		}
	}
	return os.RemoveAll(site{r}.resolutionFile())
}
