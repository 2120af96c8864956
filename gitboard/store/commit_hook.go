package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// staging is the index of one board commit, which is all that git's hooks see as staged.
type staging struct {
	committer
	index   string
	parent  repo.Hash
	entries []indexEntry
}

func (s *staging) env() []string { return []string{"GIT_INDEX_FILE=" + s.index} }

func (s *staging) git(ctx context.Context, args ...string) (string, error) {
	return s.repo.Run(ctx, repo.Command{Args: args, Env: s.env()})
}

// gitOn runs a command that reads paths from its input.
func (s *staging) gitOn(ctx context.Context, paths []string, args ...string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := s.repo.Run(ctx, repo.Command{
		Args:  append(args, "-z", "--stdin"),
		Env:   s.env(),
		Stdin: joinZ(paths),
	})
	return err
}

// reset makes the index hold the parent and the entries, and nothing else.
func (s *staging) reset(ctx context.Context) error {
	if _, err := s.repo.Git(ctx, readTreeInto(s.index, s.parent)...); err != nil {
		return err
	}
	return s.updateIndex(ctx, s.env(), s.entries)
}

// runPreCommit lets the pre-commit hook refuse the commit, as a scanner for secrets must be able to. What the hook
// does to change files and attachments is taken back, since their bytes are fixed. It may format the layout.
func (s *staging) runPreCommit(ctx context.Context, author schema.Person) error {
	if has, err := repo.HasHook(ctx, s.repo, "pre-commit"); !has || err != nil {
		return err
	}
	editedBefore, err := s.editedBoardFiles(ctx)
	if err != nil {
		return err
	}
	hookErr := s.askHook(ctx, author, editedBefore)
	if err := s.takeBack(context.WithoutCancel(ctx), editedBefore); err != nil {
		return errors.Join(hookErr, err)
	}
	if _, refused := errors.AsType[*repo.HookError](hookErr); refused {
		return fmt.Errorf("%w; if that is a formatter, make it pass over the board's files, whose bytes are fixed "+
			"(for Prettier, add the line %q to .prettierignore), or skip the hook with --no-verify",
			hookErr, s.home.TrackedDir()+"/")
	}
	return hookErr
}

// askHook runs the hook again if it failed after rewriting board files. That is how some formatters ask to have
// their work staged.
func (s *staging) askHook(ctx context.Context, author schema.Person, editedBefore []string) error {
	hook := repo.Hook{Author: author, Index: s.index}
	hookErr := repo.RunHook(ctx, s.repo, hook, "pre-commit")
	if hookErr == nil || ctx.Err() != nil {
		return hookErr
	}
	rewritten, err := s.rewrittenSince(ctx, editedBefore)
	if len(rewritten) == 0 || err != nil {
		return hookErr
	}
	if err := s.gitOn(ctx, rewritten, "update-index", "--remove"); err != nil {
		return hookErr
	}
	return repo.RunHook(ctx, s.repo, hook, "pre-commit")
}

// takeBack undoes what the hook has staged, and what it has written in the board's folders.
func (s *staging) takeBack(ctx context.Context, editedBefore []string) error {
	for i, entry := range s.entries {
		if entry.path != s.home.LayoutFile() {
			continue
		}
		formatted, err := s.git(ctx, "rev-parse", "--verify", "--quiet", ":"+entry.path)
		if err == nil { // otherwise the hook has unstaged it
			s.entries[i].blob = repo.Hash(formatted)
		}
	}
	if err := s.reset(ctx); err != nil {
		return err
	}
	rewritten, err := s.rewrittenSince(ctx, editedBefore)
	if len(rewritten) == 0 || err != nil {
		return err
	}
	if err := s.gitOn(ctx, rewritten, "checkout-index", "--force"); err != nil {
		return err
	}
	_, err = s.repo.Git(ctx, "update-index", "-q", "--unmerged", "--refresh")
	return err
}

// rewrittenSince leaves out the files that the person had edited, whose edits are not ours to undo.
func (s *staging) rewrittenSince(ctx context.Context, editedBefore []string) ([]string, error) {
	edited, err := s.editedBoardFiles(ctx)
	return slices.DeleteFunc(edited, func(path string) bool { return slices.Contains(editedBefore, path) }), err
}

// editedBoardFiles lists the board's files that differ between the checkout and the index.
func (s *staging) editedBoardFiles(ctx context.Context) ([]string, error) {
	if _, err := s.git(ctx, "update-index", "-q", "--refresh"); err != nil {
		return nil, err
	}
	names, err := s.git(ctx, "diff-files", "--name-only", "-z", "--",
		s.home.ChangesDir(), s.home.AttachmentsDir(), s.home.AttributesFile(), s.home.LayoutFile())
	return splitZ(names), err
}

// rememberLayout returns a function that takes back a hook's formatting of the layout file, for when the commit
// fails. The file would otherwise count as edited by hand, and the next commit would leave it out.
func (c committer) rememberLayout() (unformat func()) {
	path := filepath.Join(c.repo.Checkout, c.home.LayoutFile())
	before, _ := os.ReadFile(path) // without one, there is nothing to take back
	return func() {
		after, _ := os.ReadFile(path)
		if !bytes.Equal(before, after) && isSameJSON(before, after) {
			_ = os.WriteFile(path, before, 0o666) // if not, the person is told to commit it with git
		}
	}
}

func isSameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

// splitZ splits the output of git's -z.
func splitZ(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// joinZ is the inverse of splitZ.
func joinZ(list []string) []byte { return []byte(strings.Join(list, "\x00") + "\x00") }
