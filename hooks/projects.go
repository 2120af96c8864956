package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// userStateDir holds what all of a user's projects share: the queue, and the list of them.
func userStateDir() string {
	return userDir("XDG_STATE_HOME", func() (string, error) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		return filepath.Join(home, ".local", "state"), nil
	})
}

func projectsDir() string { return filepath.Join(userStateDir(), "projects") }

type knownProject struct {
	private.Versioned
	CommonDir string `json:"commonDir"`
}

// registerProject lets commands in other projects find this clone.
func (p *Project) registerProject() error {
	dir := userStateDir()
	path := filepath.Join(projectsDir(), string(schema.DigestOf(p.repo.CommonDir))+".json")
	if _, err := os.Stat(path); dir != "" && errors.Is(err, fs.ErrNotExist) {
		return private.WriteJSON(path, knownProject{private.Current(), p.repo.CommonDir})
	}
	return nil
}

// knownProjects returns the git folders of the clones where this user has changed a board.
func knownProjects() (commonDirs []string, err error) {
	dir := projectsDir()
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		var known knownProject
		if filepath.Ext(file.Name()) != ".json" {
			continue // it is being written
		}
		if _, readErr := private.ReadJSON(filepath.Join(dir, file.Name()), &known); readErr != nil {
			err = errors.Join(err, readErr)
		} else if _, err := os.Stat(filepath.Join(known.CommonDir, "kangentic")); err == nil { // it may be deleted, or on a disk that is not mounted
			commonDirs = append(commonDirs, known.CommonDir)
		}
	}
	return commonDirs, err
}

// ProjectEntry is a clone with a board.
type ProjectEntry struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Current bool   `json:"current,omitempty"`
}

// Name is that of the project's folder.
func (p *Project) Name() string { return projectName(p.projectPath()) }

func projectName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".git") }

// Projects lists this project and the user's others, by name.
func (p *Project) Projects() []ProjectEntry {
	projects, err := projectsBeside(p.repo.CommonDir)
	p.warn(err)
	return projects
}

// projectsBeside lists the known projects, and the one around dir if there is one.
func projectsBeside(dir string) (projects []ProjectEntry, err error) {
	known, err := knownProjects()
	for i, dir := range append([]string{dir}, known...) {
		if r, err := repo.Open(dir); err == nil {
			path := cmp.Or(r.MainCheckout, r.CommonDir)
			if !slices.ContainsFunc(projects, func(listed ProjectEntry) bool { return listed.Path == path }) {
				projects = append(projects, ProjectEntry{Name: projectName(path), Path: path, Current: i == 0})
			}
		}
	}
	slices.SortFunc(projects, func(a, b ProjectEntry) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	return projects, err
}

// LocateProject returns the folder of a project, given its name as seen from dir, or its absolute path.
func LocateProject(name, dir string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	projects, err := projectsBeside(dir)
	var paths, names []string
	for _, project := range projects {
		names = append(names, project.Name)
		if strings.EqualFold(project.Name, name) {
			paths = append(paths, project.Path)
		}
	}
	switch len(paths) {
	case 0:
		return "", errors.Join(fmt.Errorf("no project %q; give its absolute path, or one of: %s", name, strings.Join(names, ", ")), err)
	case 1:
		return paths[0], nil
	}
	return "", fmt.Errorf("project %q is ambiguous; give one of the paths %s", name, strings.Join(paths, ", "))
}

// AllSessions returns the live and failed sessions of every project where this
// user has started an agent: those that are running, then waiting, then failed, then the rest.
func AllSessions(ctx context.Context, notify Notify) ([]SessionPointer, error) {
	order := []schema.SessionState{
		schema.SessionRunning, schema.SessionStarting, schema.SessionWaiting, schema.SessionFailed, schema.SessionIdle, schema.SessionQueued,
	}
	sessions := []SessionPointer{}
	known, err := knownProjects()
	if err != nil {
		notify("warning: " + err.Error())
	}
	for _, dir := range known {
		current, err := currentSessions(ctx, Options{Dir: dir, Notify: notify})
		sessions = append(sessions, current...)
		if err != nil {
			notify("warning: " + dir + ": " + err.Error())
		}
	}
	slices.SortFunc(sessions, func(a, b SessionPointer) int {
		if a.State == schema.SessionQueued && b.State == a.State {
			return a.At.Compare(b.At)
		}
		return cmp.Or(cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State)), b.At.Compare(a.At))
	})
	return sessions, nil
}

func currentSessions(ctx context.Context, options Options) (sessions []SessionPointer, err error) {
	p, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	ids, err := p.sessions.Tasks()
	for _, id := range ids {
		record, _, err := p.sessions.Latest(id)
		if err != nil {
			return nil, err
		}
		if !record.State.Live() && record.State != schema.SessionFailed {
			continue
		}
		task, err := p.task(ctx, id)
		if err != nil {
			return nil, err
		}
		// A failure is over once its card has gone to Done or back to To Do.
		if record.State.Live() || task.Session != nil && task.Worktree != "" {
			sessions = append(sessions, SessionPointer{
				Pointer: pointerOf(record, "", p.clone), Local: true, ShortID: task.ShortID, Title: task.Title,
				Reason: record.Reason, LastMessage: record.LastMessage, Project: p.projectPath(),
			})
		}
	}
	return sessions, err
}
