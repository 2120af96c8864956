package githook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kangentic/gitboard/repo"
)

// Reach says whether git gets to one of kangentic's hooks, and if not, what would make it.
type Reach struct {
	Name    Name `json:"name"`
	Reached bool `json:"reached"`
	// File runs the hook, or should: it is where Line goes.
	File    string  `json:"file"`
	Manager Manager `json:"manager,omitempty"`
	// Reason says why the hook is not reached.
	Reason string `json:"reason,omitempty"`
	// Installable is true if installing would make the hook reached.
	Installable bool `json:"installable"`
	// Line is set if the hook is not reached, or only until Manager next installs itself.
	Line string `json:"line,omitempty"`

	viaConfig bool
}

// Inspect reports on each hook, as git would run it in r's checkout.
func Inspect(ctx context.Context, r *repo.Repo) ([]Reach, error) {
	f, err := findFolder(ctx, r)
	if err != nil {
		return nil, err
	}
	var all []Reach
	for _, name := range names() {
		reach, err := f.inspect(ctx, name)
		if err != nil {
			return nil, err
		}
		all = append(all, reach)
	}
	return all, nil
}

func (f folder) inspect(ctx context.Context, name Name) (Reach, error) {
	supported, runs, err := listed(ctx, f.repo, name)
	if runs || err != nil {
		return Reach{Name: name, Reached: runs, File: filepath.Join(f.repo.CommonDir, "config")}, err
	}
	s := f.script(name)
	own := f.entryFor(s)
	reach := Reach{Name: name, File: own.file, Manager: own.manager, Line: own.line}
	called := name.calledIn(readText(own.file))
	switch {
	case s.executable() && called:
		reach.Reached = true
		reach.Line = ""
	case s.executable() && name.calledIn(readText(s.path)):
		reach.Reached = true
	case supported && configured(ctx, f.repo, name):
		reach.Reason = "git's config switches off " + name.configSection()
	case supported:
		reach.Reason = "git's config does not name kangentic's hooks"
		reach.Installable = true
		reach.viaConfig = true
	case f.switchedOff():
		reach.Reason = "core.hooksPath is " + f.path + ", which is no folder; unset it and install again"
		reach.Line = ""
	case own.manager == Husky && !exists(s.path):
		reach.Reason = "husky is not set up in this checkout; `npx husky` does that"
	case called:
		reach.Reason = s.path + " is not executable; `chmod +x` it"
		reach.Line = ""
	default:
		reach.Reason = f.obstacle(ctx, s)
		reach.Installable = reach.Reason == ""
		if reach.Installable {
			reach.Reason = "the files in " + f.path + " do not call kangentic"
		}
		if reach.Installable && own.manager != "" {
			reach.Reason = fmt.Sprintf("%s has written its own hooks, which do not call kangentic", own.manager)
		}
	}
	return reach, nil
}

// Folder is a hooks folder, relative to the git folder so that it stays true when a clone is moved or copied.
type Folder string

// Install adds the hooks that are not reached and can be. Before it writes to a folder it calls remember, for Uninstall.
func Install(ctx context.Context, r *repo.Repo, remember func(Folder) error) error {
	f, err := findFolder(ctx, r)
	if err != nil {
		return err
	}
	for _, name := range names() {
		reach, err := f.inspect(ctx, name)
		switch {
		case reach.viaConfig:
			err = configure(ctx, r, name)
		case reach.Installable:
			err = f.add(name, remember)
		}
		if err != nil {
			return fmt.Errorf("install the %s hook: %w", name, err)
		}
	}
	return nil
}

func (f folder) add(name Name, remember func(Folder) error) error {
	relative, err := filepath.Rel(f.repo.CommonDir, f.path)
	if err != nil {
		return err
	}
	if err := remember(Folder(relative)); err != nil {
		return err
	}
	return f.script(name).add()
}

// Uninstall takes back what Install did in config and in folders. It returns
// the hooks that it had set aside and whose place another has taken.
func Uninstall(ctx context.Context, r *repo.Repo, folders []Folder) (left []string, err error) {
	for _, name := range names() {
		err = errors.Join(err, unconfigure(ctx, r, name))
	}
	for _, relative := range folders {
		f := folder{repo: r, path: filepath.Join(r.CommonDir, string(relative))}
		if removeErr := f.removeLines(ctx); removeErr != nil {
			return left, errors.Join(err, removeErr)
		}
		kept, twinErr := removeTwin(f.path)
		left = slices.Concat(left, kept)
		err = errors.Join(err, twinErr)
	}
	return left, err
}

func (f folder) removeLines(ctx context.Context) error {
	for _, name := range names() {
		for _, path := range formerNames(f.script(name).path) {
			if !exists(path) || f.tracks(ctx, path) {
				continue
			}
			if err := (script{name, path}).remove(); err != nil {
				return fmt.Errorf("remove the %s hook: %w", name, err)
			}
		}
	}
	return nil
}

// tracks is true of a hook that someone has committed since it got our line.
func (f folder) tracks(ctx context.Context, path string) bool {
	listed, _ := f.repo.Run(ctx, repo.Command{Dir: f.path, Args: []string{"ls-files", "--", filepath.Base(path)}})
	return listed != ""
}
