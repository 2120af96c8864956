package local

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// ProjectEntry is a clone with a board.
type ProjectEntry struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Current bool   `json:"current,omitempty"`
}

type projectFile struct {
	private.Versioned
	CommonDir string `json:"commonDir"`
}

// Register lets commands in other projects find this clone.
func (c Clone) Register() error {
	user := home.CurrentUser()
	if user == "" {
		return nil
	}
	gitDir := c.Home.Clone.GitDir
	path := filepath.Join(user.Projects(), string(schema.DigestOf(gitDir))+".json")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return private.WriteJSON(path, projectFile{Versioned: private.Current(), CommonDir: gitDir})
	}
	return nil
}

// KnownClones returns the clones where this user has changed a board. With an error it returns those that it could read.
func KnownClones() ([]home.Clone, error) {
	dir := home.CurrentUser().Projects()
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	failures := []error{err}
	var clones []home.Clone
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue // it is being written
		}
		var project projectFile
		if _, err := private.ReadJSON(filepath.Join(dir, file.Name()), &project); err != nil {
			failures = append(failures, err)
			continue
		}
		// The clone may be deleted, or on a disk that is not mounted.
		clone := home.Clone{GitDir: project.CommonDir}
		if _, err := os.Stat(clone.Dir()); err == nil {
			clones = append(clones, clone)
		}
	}
	return clones, errors.Join(failures...)
}

// Projects lists the known projects by name, and the one around dir if there is one.
func Projects(dir string) ([]ProjectEntry, error) {
	var projects []ProjectEntry
	add := func(dir string, current bool) {
		r, err := repo.Open(dir)
		if err != nil {
			return
		}
		path := projectPath(r)
		if !slices.ContainsFunc(projects, func(listed ProjectEntry) bool { return listed.Path == path }) {
			projects = append(projects, ProjectEntry{Name: projectName(path), Path: path, Current: current})
		}
	}
	add(dir, true)
	known, err := KnownClones()
	for _, clone := range known {
		add(clone.GitDir, false)
	}
	slices.SortFunc(projects, func(a, b ProjectEntry) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return projects, err
}

// LocateProject returns the folder of a project, given its name as seen from dir, or its absolute path.
func LocateProject(name, dir string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	projects, listErr := Projects(dir)
	var paths, names []string
	for _, project := range projects {
		names = append(names, project.Name)
		if strings.EqualFold(project.Name, name) {
			paths = append(paths, project.Path)
		}
	}
	switch len(paths) {
	case 0:
		err := schema.Unknown.Errorf("", "no project %q; give its absolute path, or one of: %s", name, strings.Join(names, ", "))
		return "", errors.Join(err, listErr)
	case 1:
		return paths[0], nil
	}
	return "", schema.Invalid.Errorf("", "project %q is ambiguous; give one of the paths %s", name, strings.Join(paths, ", "))
}
