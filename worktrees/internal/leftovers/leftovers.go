// Package leftovers stages the files that an agent left uncommitted, apart from those that no one should push unseen.
package leftovers

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/buildoutput"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

const (
	maxFileBytes = 5 << 20
	// maxFolderBytes is for all the files of one new folder together.
	maxFolderBytes = 20 << 20
)

// Leftovers says what became of a worktree's uncommitted files.
type Leftovers struct {
	Committed []string   `json:"committed,omitempty"`
	Held      []HeldBack `json:"held,omitempty"`
}

// HeldBack is a file that stays uncommitted or, if its Path ends in a slash, a folder.
type HeldBack struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
}

// Reason says why a file is held back.
type Reason string

// What is pushed stays in the history of every clone, so these wait for a person.
const (
	Large     Reason = "large"
	Secret    Reason = "secret"
	Installed Reason = "installed"
)

// Words is the reason for a person.
func (r Reason) Words() string {
	switch r {
	case Secret:
		return "looks like a secret"
	case Installed:
		return "made by an install"
	}
	return string(r)
}

// Stage puts a worktree's uncommitted files in its index, and takes out those that are held back.
func Stage(ctx context.Context, worktree workdir.Dir) (Leftovers, error) {
	held, err := findHeld(ctx, worktree)
	if err != nil {
		return Leftovers{}, err
	}
	var unstage []string
	stage := []string{"."}
	for _, file := range held {
		unstage = append(unstage, ":(literal)"+file.Path)
		stage = append(stage, excluding(file.Path))
	}
	const fromInput = "--pathspec-from-file=-"
	const separatedByNul = "--pathspec-file-nul"
	if len(unstage) > 0 { // the agent may have staged them
		if _, err := worktree.RunOn(ctx, unstage, "reset", "--quiet", fromInput, separatedByNul); err != nil {
			return Leftovers{}, err
		}
	}
	if _, err := worktree.RunOn(ctx, stage, "add", "--all", fromInput, separatedByNul); err != nil {
		return Leftovers{}, err
	}
	staged, err := worktree.Run(ctx, "diff", "--cached", "--name-only", "-z", "--no-renames")
	if err != nil {
		return Leftovers{}, err
	}
	return Leftovers{Committed: workdir.SplitZ(staged), Held: held}, nil
}

// excluding returns the pathspec that leaves out a file or a folder. It is a pattern with each character escaped,
// since `git add` fails on the plain name of an ignored path, even one that it is to leave out.
func excluding(name string) string {
	pattern := []byte(":(exclude)")
	for _, character := range []byte(name) {
		pattern = append(pattern, '\\', character)
	}
	if strings.HasSuffix(name, "/") {
		pattern = append(pattern, '*')
	}
	return string(pattern)
}

func findHeld(ctx context.Context, worktree workdir.Dir) ([]HeldBack, error) {
	changed, err := worktree.Changed(ctx, "all")
	if err != nil {
		return nil, err
	}
	head, err := worktree.Run(ctx, "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	s := sorter{worktree: worktree, head: repo.Hash(head), held: map[string]Reason{}, newFolderBytes: map[string]int64{}}
	for _, name := range changed {
		if err := s.look(name); err != nil {
			return nil, err
		}
	}
	for folder, bytes := range s.newFolderBytes {
		if bytes > maxFolderBytes {
			s.held[folder] = Large
		}
	}
	var held []HeldBack
	for _, name := range slices.Sorted(maps.Keys(s.held)) {
		held = append(held, HeldBack{Path: name, Reason: s.held[name]})
	}
	return held, nil
}

// sorter collects the files to hold back.
type sorter struct {
	worktree workdir.Dir
	head     repo.Hash
	held     map[string]Reason
	// newFolderBytes sums up the files that would be committed in each folder that head lacks.
	newFolderBytes map[string]int64
}

func (s sorter) look(name string) error {
	if folder := buildoutput.Folder(name, false); folder != "" && s.isInstalled(folder) {
		s.held[folder] = Installed
		return nil
	}
	path := filepath.Join(s.worktree.Path, filepath.FromSlash(name))
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // a deletion, a link or a submodule has no content to hold back
	}
	reason, err := s.reasonToHold(name, path, info)
	if err != nil {
		return err
	}
	if reason != "" {
		s.held[name] = reason
	} else if folder := s.outermostNewFolder(name); folder != "" {
		s.newFolderBytes[folder] += info.Size()
	}
	return nil
}

// isInstalled takes a folder that is named as a tool's.
func (s sorter) isInstalled(folder string) bool {
	if s.isCommitted(folder) {
		return false
	}
	// A package of source code can have this name too.
	if filepath.Base(folder) == "venv" {
		return paths.Exists(filepath.Join(s.worktree.Path, folder, "pyvenv.cfg"))
	}
	return true
}

// reasonToHold judges only what is new: a file that the team has committed may be large, or named like a secret.
func (s sorter) reasonToHold(name, path string, info fs.FileInfo) (Reason, error) {
	var committed []byte
	if s.isCommitted(name) {
		var err error
		committed, err = s.worktree.Git.ReadFile(s.head, name, maxFileBytes)
		if errors.Is(err, repo.ErrTooLarge) {
			return "", nil
		}
	} else if hasSecretName(name) {
		return Secret, nil
	}
	if info.Size() > maxFileBytes {
		return Large, nil
	}
	onDisk, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if gainsSecret(committed, onDisk) {
		return Secret, nil
	}
	return "", nil
}

func (s sorter) isCommitted(name string) bool {
	entry, _ := s.worktree.Git.Lookup(s.head, strings.TrimSuffix(name, "/")) // what cannot be read counts as new
	return entry.Hash != ""
}

func (s sorter) outermostNewFolder(name string) string {
	folder := ""
	parts := strings.Split(name, "/")
	for _, part := range parts[:len(parts)-1] {
		folder += part + "/"
		if !s.isCommitted(folder) {
			return folder
		}
	}
	return ""
}
