package review

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// listing is the files under a folder of a commit, by their path from the top of the repository.
type listing map[string]repo.Hash

func list(r *repo.Repo, commit repo.Hash, folder string) (listing, error) {
	entry, err := r.Lookup(commit, folder)
	if err != nil || !entry.IsTree() {
		return listing{}, err
	}
	inside, err := r.DiffTrees("", entry.Hash)
	files := make(listing, len(inside))
	for name, blob := range inside {
		files[folder+"/"+name] = blob
	}
	return files, err
}

func (l listing) paths() []string { return slices.Sorted(maps.Keys(l)) }

// isChangeFile is false for what the board passes over, such as an editor's backup.
func isChangeFile(path string) bool { return strings.HasSuffix(path, ".yaml") }

func listChangeFiles(r *repo.Repo, commit repo.Hash) (listing, error) {
	files, err := list(r, commit, schema.ChangesDir)
	maps.DeleteFunc(files, func(path string, _ repo.Hash) bool { return !isChangeFile(path) })
	return files, err
}

// readEvents tells a file that the board leaves out, by its flaw, from git failing.
func readEvents(r *repo.Repo, blob repo.Hash) (events []schema.Event, flaw, err error) {
	data, err := r.Blob(blob, schema.MaxChangeFileBytes)
	if errors.Is(err, repo.ErrTooLarge) {
		return nil, schema.ErrChangeFileTooLarge, nil
	}
	if err == nil {
		events, flaw = schema.ReadChangeFile(data)
	}
	return events, flaw, err
}

// layoutFiles is the two layout files of a commit or a checkout.
type layoutFiles struct {
	team, local []byte
	// flaws are about files whose content could not be had.
	flaws []schema.Finding
}

func committedLayout(r *repo.Repo, commit repo.Hash) (files layoutFiles, err error) {
	read := func(name string) (data []byte, err error) {
		entry, err := r.Lookup(commit, name)
		if err != nil || entry.Hash == "" {
			return nil, err
		}
		if !entry.IsFile() {
			// A checkout follows a link, to content that no review would have shown.
			files.flaws = append(files.flaws, failure(name, "it is a link or a folder; commit the file itself"))
			return nil, nil
		}
		if data, err = r.Blob(entry.Hash, schema.MaxLayoutBytes); errors.Is(err, repo.ErrTooLarge) {
			files.flaws = append(files.flaws, failure(name, "the file is over 4 MiB; move long scripts and prompts into files of their own"))
			return nil, nil
		}
		return data, err
	}
	team, teamErr := read(schema.LayoutFile)
	local, localErr := read(schema.LocalLayoutFile)
	files.team = team
	files.local = local
	return files, cmp.Or(teamErr, localErr)
}

func checkoutLayout(r *repo.Repo) (layoutFiles, error) {
	team, teamErr := readWorkingFile(r, schema.LayoutFile, schema.MaxLayoutBytes)
	local, localErr := readWorkingFile(r, schema.LocalLayoutFile, schema.MaxLayoutBytes)
	return layoutFiles{team: team, local: local}, cmp.Or(teamErr, localErr)
}

// readWorkingFile stops one byte past the limit, which is enough for a reader to refuse the file.
func readWorkingFile(r *repo.Repo, path string, limit int64) ([]byte, error) {
	full := filepath.Join(r.Checkout, filepath.FromSlash(path))
	switch info, err := os.Stat(full); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && !info.Mode().IsRegular():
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
