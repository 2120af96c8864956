package changes

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
)

// scratchIndex is a git index that nothing else uses.
type scratchIndex struct {
	git *repo.Repo
	// checkout is where git runs, and is empty for the project's own.
	checkout string
	folder   string
}

func (s *Service) newScratchIndex(checkout string) (scratchIndex, error) {
	folder, err := os.MkdirTemp("", "kangentic-diff-")
	return scratchIndex{git: s.Repo, checkout: checkout, folder: folder}, err
}

func (x scratchIndex) file() string { return filepath.Join(x.folder, "index") }

func (x scratchIndex) discard() { _ = os.RemoveAll(x.folder) } // the system clears its temporary folder too

// copyFrom keeps the date, by which git knows the files that were edited in the moment when the index was written.
func (x scratchIndex) copyFrom(original string) error {
	info, err := os.Stat(original)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	content, err := os.ReadFile(original)
	if err != nil {
		return err
	}
	if err := os.WriteFile(x.file(), content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(x.file(), info.ModTime(), info.ModTime())
}

func (x scratchIndex) update(ctx context.Context, names []string, options ...string) error {
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	_, err := x.run(ctx, names, slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})...)
	return err
}

// run hands git the names on its input.
func (x scratchIndex) run(ctx context.Context, names []string, args ...string) (string, error) {
	settings := []string{
		"-c", "core.splitIndex=false", "-c", "core.safecrlf=false", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.fsmonitor=false",
	}
	command := repo.Command{
		Dir:        x.checkout,
		Args:       append(settings, args...),
		Env:        []string{"GIT_INDEX_FILE=" + x.file()},
		Unattended: true,
	}
	if len(names) > 0 {
		command.Stdin = joinNames(names)
	}
	return x.git.Run(ctx, command)
}

// joinNames writes a list in the form of git's -z.
func joinNames(names []string) []byte { return []byte(strings.Join(names, "\x00") + "\x00") }
