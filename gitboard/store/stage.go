package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// A board commit is made from an index of its own: HEAD plus our files. That
// leaves the person's staged work as it was, stores our files' exact bytes
// whatever the line-ending rules, and can take one line of .gitignore without the rest.

// indexEntry is a line for `git update-index --index-info`.
type indexEntry struct {
	mode string
	blob repo.Hash
	path string
}

// preparedEdit is an Edit made in HEAD's version of a file.
type preparedEdit struct {
	indexEntry
	// staged is the Edit made in the version that the person has staged, if they have.
	staged repo.Hash
}

// prepareEdits leaves out the edits that HEAD already has.
func (s *Store) prepareEdits(ctx context.Context, parent repo.Hash, edits []Edit) (prepared []preparedEdit, err error) {
	for _, edit := range edits {
		committed, err := s.repo.Lookup(parent, edit.Path)
		if err != nil {
			return nil, err
		}
		listing, err := s.repo.Git(ctx, "ls-files", "--stage", "--", edit.Path)
		if err != nil {
			return nil, err
		}
		inIndex := indexEntry{mode: "100644", path: edit.Path}
		stage := 0
		_, _ = fmt.Sscan(listing, &inIndex.mode, &inIndex.blob, &stage) // an untracked file has no line
		if stage != 0 || !strings.HasPrefix(inIndex.mode, "100") {
			continue // a conflict or a link is the person's to commit
		}
		next := preparedEdit{indexEntry: inIndex}
		if next.blob, err = s.applyEdit(ctx, edit, committed.Hash); err != nil {
			return nil, err
		}
		if next.blob == committed.Hash {
			continue
		}
		if inIndex.blob != committed.Hash {
			if next.staged, err = s.applyEdit(ctx, edit, inIndex.blob); err != nil {
				return nil, err
			}
		}
		prepared = append(prepared, next)
	}
	return prepared, nil
}

func (s *Store) applyEdit(ctx context.Context, edit Edit, blob repo.Hash) (repo.Hash, error) {
	var content []byte
	if blob != "" {
		var err error
		if content, err = s.repo.Blob(blob, schema.MaxLayoutBytes); err != nil {
			return "", fmt.Errorf("read %s: %w", edit.Path, err)
		}
	}
	edited := edit.Apply(content)
	if bytes.Equal(edited, content) {
		return blob, nil
	}
	hash, err := s.repo.Run(ctx, repo.Command{
		Args:  []string{"-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", "--path", edit.Path},
		Stdin: edited,
	})
	return repo.Hash(hash), err
}

// commitInProgress is saved before a checkout is touched, so that the next command can tidy up after a crash.
type commitInProgress struct {
	private.Versioned
	Checkout string `json:"checkout"`
	// Written are removed from the checkout unless HEAD has them. They and Edited get HEAD's index entries.
	Written []string `json:"written"`
	Edited  []string `json:"edited"`
}

func (s *Store) commitMarker() string { return filepath.Join(s.dir, "commit.json") }

func (s *Store) commitFiles(ctx context.Context, parent repo.Hash, paths []string, edits []preparedEdit, options CommitOptions) (err error) {
	marker := commitInProgress{Versioned: private.Current(), Checkout: s.repo.Checkout, Written: paths}
	var edited, restaged []indexEntry
	for _, edit := range edits {
		edited = append(edited, edit.indexEntry)
		if edit.staged == "" {
			marker.Edited = append(marker.Edited, edit.path)
		} else {
			restaged = append(restaged, indexEntry{edit.mode, edit.staged, edit.path})
		}
	}
	if err := private.WriteJSON(s.commitMarker(), marker); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.settleCommit(context.WithoutCancel(ctx))) }()
	written, err := s.checkOut(paths)
	if err != nil {
		return err
	}
	// The real index gets the files first. If it lacked them after a crash, the
	// person's next commit would delete them, and that reads as a revert.
	if err := s.updateIndex(ctx, nil, written); err != nil {
		return err
	}
	index := filepath.Join(s.repo.GitDir, "kangentic-index")
	ownIndex := []string{"GIT_INDEX_FILE=" + index}
	_ = os.Remove(index + ".lock") // left by a crash, if there: we hold the commit lock
	defer func() { _ = os.Remove(index) }()
	if _, err := s.repo.Git(ctx, readTreeInto(index, parent)...); err != nil {
		return err
	}
	if err := s.updateIndex(ctx, ownIndex, append(written, edited...)); err != nil {
		return err
	}
	commit := []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}
	if options.NoVerify {
		commit = append(commit, "--no-verify")
	}
	if _, err := s.repo.Run(ctx, repo.Command{Args: commit, Env: ownIndex, Stdin: []byte(options.Message)}); err != nil {
		return err
	}
	return s.updateIndex(ctx, nil, restaged)
}

// readTreeInto starts from the real index, whose file times spare git from hashing the whole checkout.
func readTreeInto(index string, commit repo.Hash) []string {
	if commit == "" {
		return []string{"read-tree", "--index-output=" + index, "--empty"}
	}
	return []string{"read-tree", "--index-output=" + index, "--reset", "-i", string(commit)}
}

// checkOut copies files from the outbox to the checkout and to git's objects.
func (s *Store) checkOut(paths []string) (entries []indexEntry, err error) {
	checkout, err := os.OpenRoot(s.repo.Checkout) // a committed link must not lead the write elsewhere
	if err != nil {
		return nil, err
	}
	defer func() { _ = checkout.Close() }()
	for _, name := range paths {
		content, err := os.ReadFile(s.outboxFile(name))
		if err != nil {
			return nil, err
		}
		blob, err := s.repo.WriteBlob(content)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(checkout.MkdirAll(path.Dir(name), 0o777), checkout.WriteFile(name, content, 0o666)); err != nil {
			return nil, err
		}
		entries = append(entries, indexEntry{"100644", blob, name})
	}
	return entries, nil
}

func (s *Store) updateIndex(ctx context.Context, env []string, entries []indexEntry) error {
	if len(entries) == 0 {
		return nil
	}
	var lines []byte
	for _, entry := range entries {
		lines = fmt.Appendf(lines, "%s %s\t%s\n", entry.mode, entry.blob, entry.path)
	}
	_, err := s.repo.Run(ctx, repo.Command{Args: []string{"update-index", "--add", "--index-info"}, Env: env, Stdin: lines})
	return err
}

// settleCommit makes the checkout agree with HEAD about a commit's files. That
// completes a commit that was made and rolls back one that was not. The caller holds the commit lock.
func (s *Store) settleCommit(ctx context.Context) error {
	var marker commitInProgress
	if found, err := private.ReadJSON(s.commitMarker(), &marker); !found || err != nil {
		return err
	}
	if checkout, err := repo.Open(marker.Checkout); err == nil && checkout.Checkout == marker.Checkout {
		defer checkout.Close()
		if err := settle(ctx, checkout, marker); err != nil {
			return fmt.Errorf("tidy up after `kangentic commit`: %w", err)
		}
	}
	return os.Remove(s.commitMarker())
}

func settle(ctx context.Context, checkout *repo.Repo, marker commitInProgress) error {
	head, err := checkout.Resolve(repo.Head)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(checkout.Checkout)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range marker.Written {
		held, err := checkout.Lookup(head, name)
		if err != nil {
			return err
		}
		// Removing stops at the first folder that holds something else.
		for held.Hash == "" && name != "." && root.Remove(name) == nil {
			name = path.Dir(name)
		}
	}
	paths := slices.Concat(marker.Written, marker.Edited)
	if len(paths) == 0 {
		return nil // with no path, git would reset everything
	}
	_, err = checkout.Run(ctx, repo.Command{
		Args:  []string{"reset", "--quiet", "--pathspec-from-file=-"},
		Stdin: []byte(strings.Join(paths, "\n")),
	})
	return err
}

// finishInterruptedCommit costs one stat unless a commit is under way or was killed.
func (s *Store) finishInterruptedCommit(ctx context.Context) error {
	if _, err := os.Stat(s.commitMarker()); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	lock := flock.New(s.commitLock())
	if free, err := lock.TryLock(); !free {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	// While git cannot be run there, say behind a stale index.lock, the board must still
	// work. The marker stays, so a later command tries again, and Commit reports the cause.
	// Nor does it wait for the killed command's git, whose hook may be the caller.
	if ctx, err := repo.Tether(ctx, s.commitTether(), 0); err == nil {
		_ = s.settleCommit(ctx)
	}
	return nil
}
