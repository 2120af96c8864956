package artifacts

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"kangentic/gitboard/private"
	"kangentic/worktrees/internal/buildoutput"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/remnant"
)

// Versions returns the contents that a file has in the other places where it is kept.
type Versions func(name string) [][]byte

// Remnants splits each copy in two: the files that can be had again, and those that exist nowhere else.
func (s Store) Remnants(elsewhere Versions) ([]remnant.Remnant, error) {
	copies, err := s.List()
	if err != nil {
		return nil, err
	}
	var found []remnant.Remnant
	for _, a := range copies {
		added, err := a.unlisted()
		if err != nil {
			return nil, err
		}
		var spare, onlyHere []Artifact
		for _, file := range slices.Concat(a.Files, added) {
			if a.isSpare(file, elsewhere) {
				spare = append(spare, file)
			} else {
				onlyHere = append(onlyHere, file)
			}
		}
		if len(spare) > 0 || len(onlyHere) == 0 {
			found = append(found, a.remnantOf(spare))
		}
		if len(onlyHere) > 0 {
			work := a.remnantOf(onlyHere)
			work.OnlyHere = true
			found = append(found, work)
		}
	}
	return found, nil
}

// unlisted finds the files that a person has added to a copy, or renamed in it.
func (a Artifacts) unlisted() ([]Artifact, error) {
	listed := map[string]bool{}
	for _, file := range a.Files {
		listed[file.Path] = true
	}
	var added []Artifact
	err := fs.WalkDir(os.DirFS(a.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		// The Finder leaves a .DS_Store in each folder that it shows.
		if err != nil || entry.IsDir() || listed[name] || entry.Name() == ".DS_Store" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			added = append(added, Artifact{Path: name, Bytes: info.Size()})
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) && !paths.Exists(a.Dir) {
		return nil, nil
	}
	return added, err
}

func (a Artifacts) isSpare(file Artifact, elsewhere Versions) bool {
	name := filepath.Join(a.Dir, filepath.FromSlash(file.Path))
	info, err := os.Lstat(name)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	// What git does not ignore may be source code, whatever its folder is called.
	if file.Ignored && buildoutput.Folder(file.Path, true) != "" {
		return true
	}
	if file.Ignored && (path.Ext(file.Path) == ".log" || buildoutput.IsCompiled(name, info)) {
		return true
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(elsewhere(file.Path), func(other []byte) bool { return bytes.Equal(other, content) })
}

func (a Artifacts) remnantOf(files []Artifact) remnant.Remnant {
	r := remnant.Remnant{Kind: remnant.Artifacts, Name: a.Dir}
	for _, file := range files {
		r.Bytes += file.Bytes
	}
	r.Remove = func(context.Context) error { return a.remove(files) }
	return r
}

// remove deletes some of a copy's files, and with the last of them the copy.
func (a Artifacts) remove(files []Artifact) error {
	var saved savedManifest
	if _, err := private.ReadJSON(a.ManifestPath, &saved); err != nil {
		return err
	}
	added, err := a.unlisted()
	if err != nil {
		return err
	}
	goes := func(file Artifact) bool { return slices.Contains(files, file) }
	saved.Files = slices.DeleteFunc(saved.Files, goes)
	added = slices.DeleteFunc(added, goes)
	if len(saved.Files) == 0 && len(added) == 0 {
		return paths.RemoveAll(filepath.Dir(a.ManifestPath))
	}
	root, err := os.OpenRoot(a.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, file := range files {
		if err := root.RemoveAll(filepath.FromSlash(file.Path)); err != nil {
			return err
		}
	}
	return private.WriteJSON(a.ManifestPath, saved)
}
