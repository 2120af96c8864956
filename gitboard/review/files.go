package review

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// paths says where the board's tracked files lie.
func paths(r *repo.Repo) home.Board { return r.Home().Board() }

// listing is the files under a folder of a commit, by their path from the top of the repository.
type listing map[string]repo.Hash

func list(r *repo.Repo, commit repo.Hash, folder string) (listing, error) {
	entry, err := r.Lookup(commit, folder)
	if err != nil || !entry.IsTree() {
		return listing{}, err
	}
	inside, err := r.DiffTrees("", entry.Hash)
	if err != nil {
		return nil, err
	}
	files := make(listing, len(inside))
	for name, blob := range inside {
		files[folder+"/"+name] = blob
	}
	return files, nil
}

func (l listing) paths() []string { return slices.Sorted(maps.Keys(l)) }

// isChangeFile is false for what the board passes over, such as an editor's backup.
func isChangeFile(path string) bool { return strings.HasSuffix(path, ".yaml") }

func listChangeFiles(r *repo.Repo, commit repo.Hash) (listing, error) {
	files, err := list(r, commit, paths(r).ChangesDir())
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(path string, _ repo.Hash) bool { return !isChangeFile(path) })
	return files, nil
}

// readEvents returns a flaw for a file that the board leaves out, and an error if git fails.
func readEvents(r *repo.Repo, blob repo.Hash) (events []schema.Event, flaw, err error) {
	data, err := r.Blob(blob, schema.MaxChangeFileBytes)
	if errors.Is(err, repo.ErrTooLarge) {
		return nil, schema.ErrChangeFileTooLarge, nil
	}
	if err != nil {
		return nil, nil, err
	}
	events, flaw = schema.ReadChangeFile(data)
	return events, flaw, nil
}

// layoutFiles is the two layout files of a commit or a checkout.
type layoutFiles struct {
	team, local []byte
	// flaws are about files whose content could not be had.
	flaws []schema.Finding
}

func committedLayout(r *repo.Repo, commit repo.Hash) (layoutFiles, error) {
	var files layoutFiles
	team, err := files.readCommitted(r, commit, paths(r).LayoutFile())
	if err != nil {
		return layoutFiles{}, err
	}
	local, err := files.readCommitted(r, commit, paths(r).LocalLayoutFile())
	if err != nil {
		return layoutFiles{}, err
	}
	files.team = team
	files.local = local
	return files, nil
}

// readCommitted returns a file's content, or adds the flaw that keeps it from being read.
func (f *layoutFiles) readCommitted(r *repo.Repo, commit repo.Hash, name string) ([]byte, error) {
	entry, err := r.Lookup(commit, name)
	if err != nil || entry.Hash == "" {
		return nil, err
	}
	if !entry.IsFile() {
		// A checkout follows a link, to content that no review would have shown.
		f.flaws = append(f.flaws, failure(name, "it is a link or a folder; commit the file itself"))
		return nil, nil
	}
	data, err := r.Blob(entry.Hash, schema.MaxLayoutBytes)
	if errors.Is(err, repo.ErrTooLarge) {
		const tooLarge = "the file is over 4 MiB; move long scripts and prompts into files of their own"
		f.flaws = append(f.flaws, failure(name, tooLarge))
		return nil, nil
	}
	return data, err
}

func checkoutLayout(r *repo.Repo) (layoutFiles, error) {
	team, err := readWorkingFile(r, paths(r).LayoutFile(), schema.MaxLayoutBytes)
	if err != nil {
		return layoutFiles{}, err
	}
	local, err := readWorkingFile(r, paths(r).LocalLayoutFile(), schema.MaxLayoutBytes)
	if err != nil {
		return layoutFiles{}, err
	}
	return layoutFiles{team: team, local: local}, nil
}

// readWorkingFile stops one byte past the limit, which is enough for a reader to refuse the file.
func readWorkingFile(r *repo.Repo, path string, limit int64) ([]byte, error) {
	full := filepath.Join(r.Checkout, filepath.FromSlash(path))
	info, err := os.Stat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; replace it with one", path)
	}
	file, err := os.Open(full)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	return data, errors.Join(err, file.Close())
}

func failure(file, cause string) schema.Finding {
	return schema.Finding{Severity: schema.SeverityError, File: file, Cause: cause}
}

func warning(file, cause string) schema.Finding {
	return schema.Finding{Severity: schema.SeverityWarning, File: file, Cause: cause}
}
