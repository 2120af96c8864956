package redact

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// checkout is one of a clone's working trees.
type checkout struct {
	path     string
	gitDir   string
	detached bool
	// operation is the merge or rebase that is under way.
	operation string
	// head is empty before the first commit. next is its copy.
	head, next repo.Hash
}

// listCheckouts leaves out those whose folder is gone.
func listCheckouts(ctx context.Context, r *repo.Repo) ([]checkout, error) {
	listed, err := r.Git(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return nil, err
	}
	var checkouts []checkout
	for field := range strings.SplitSeq(listed, "\x00") {
		path, isPath := strings.CutPrefix(field, "worktree ")
		if _, err := os.Stat(filepath.Join(path, ".git")); !isPath || err != nil {
			continue
		}
		c, err := readCheckout(path)
		if err != nil {
			return nil, err
		}
		checkouts = append(checkouts, c)
	}
	isOwn := func(c checkout) bool { return c.gitDir == r.GitDir }
	if r.Checkout == "" || slices.ContainsFunc(checkouts, isOwn) {
		return checkouts, nil
	}
	own, err := readCheckout(r.Checkout) // git lists a submodule by its git folder
	return append(checkouts, own), err
}

func readCheckout(path string) (checkout, error) {
	r, err := repo.Open(path)
	if err != nil {
		return checkout{}, err
	}
	defer r.Close()
	branch, err := r.CurrentBranch()
	if err != nil {
		return checkout{}, err
	}
	c := checkout{path: path, gitDir: r.GitDir, detached: branch == "", operation: r.Operation()}
	c.head, err = r.Resolve(repo.Head)
	return c, err
}

// checkCheckouts refuses a rewrite during a merge or a rebase, which would end by bringing the old commits back.
func (p Plan) checkCheckouts() error {
	for _, c := range p.checkouts {
		if c.operation != "" && len(p.Local) > 0 {
			return fmt.Errorf("a %s is in progress in %s; finish it or run `git %[1]s --abort` there first",
				c.operation, c.path)
		}
	}
	return nil
}

func (r *Redaction) updateCheckout(ctx context.Context, c checkout) error {
	if err := r.redactFiles(ctx, c); err != nil {
		return err
	}
	if err := r.dropLastMessage(c); err != nil {
		return err
	}
	if c.next == c.head {
		return nil
	}
	// Only the files that differ between the two commits are touched.
	steps := [][]string{
		{"update-index", "-q", "--ignore-submodules", "--refresh"},
		{"read-tree", "--no-recurse-submodules", "-m", "-u", string(c.head), string(c.next)},
	}
	if c.detached {
		steps = append(steps, []string{"update-ref", "--no-deref", "HEAD", string(c.next), string(c.head)})
	}
	for _, args := range steps {
		if _, err := r.repo.Run(ctx, repo.Command{Dir: c.path, Args: args}); err != nil {
			return fmt.Errorf("update %s: %w", c.path, err)
		}
	}
	return nil
}

// redactFiles also covers the copies that no commit of this checkout holds, such as those that a reset left staged.
func (r *Redaction) redactFiles(ctx context.Context, c checkout) error {
	root, err := os.OpenRoot(c.path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var paths []string
	for blob := range r.copies {
		path := string(r.files[blob])
		if err := r.redactFile(root, path); err != nil {
			return err
		}
		paths = append(paths, path)
	}
	for attachment, goes := range r.attachments {
		if !goes {
			continue
		}
		path := r.home.AttachmentsDir() + "/" + string(attachment)
		if err := root.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		paths = append(paths, path)
	}
	return r.restage(ctx, c, paths)
}

func (r *Redaction) redactFile(root *os.Root, path string) error {
	content, err := root.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	redacted := schema.Redact(content, r.purged)
	if bytes.Equal(redacted, content) {
		return nil
	}
	// Replacing the file keeps a crash from leaving half of it, which the next run would stage.
	if err := root.WriteFile(path+".new", redacted, 0o666); err != nil {
		return err
	}
	return root.Rename(path+".new", path)
}

// restage brings the index up to date for those of the paths that it holds. A sparse checkout's absent files stay.
func (r *Redaction) restage(ctx context.Context, c checkout, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	listed, err := r.repo.Run(ctx, repo.Command{
		Dir:  c.path,
		Args: []string{"ls-files", "-z", "--", r.home.ChangesDir(), r.home.AttachmentsDir()},
	})
	if err != nil {
		return err
	}
	staged := []byte{}
	for path := range strings.SplitSeq(listed, "\x00") {
		if slices.Contains(paths, path) {
			staged = append(staged, path+"\x00"...)
		}
	}
	_, err = r.repo.Run(ctx, repo.Command{
		Dir:   c.path,
		Args:  []string{"update-index", "--remove", "--ignore-skip-worktree-entries", "-z", "--stdin"},
		Stdin: staged,
	})
	return err
}

// dropLastMessage removes the copies that git keeps of a checkout's last message and fetch, if they name a task.
func (r *Redaction) dropLastMessage(c checkout) error {
	for _, name := range []string{"COMMIT_EDITMSG", "FETCH_HEAD"} {
		path := filepath.Join(c.gitDir, name)
		content, _ := os.ReadFile(path) // most checkouts have none
		isNamed := func(task schema.TaskID) bool { return bytes.Contains(content, []byte(task)) }
		if !slices.ContainsFunc(r.purged, isNamed) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
