// Package githooks installs kangentic's git hooks, and does their work after a pull. Writing the hook files and
// telling a pull from other git commands are in githook.
package githooks

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"kangentic/gitboard/notes"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/githook"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/open"
	"kangentic/schema"
)

// GitHooks says what a plain `git pull` sets off in a checkout.
type GitHooks struct {
	// Installed is true from an install to an uninstall, whether or not git reaches the hooks.
	Installed bool            `json:"installed"`
	Hooks     []githook.Reach `json:"hooks"`
	// OnPath is false if the hooks would not find the binary, and so do nothing.
	OnPath    bool `json:"onPath"`
	AutoApply bool `json:"autoApply"`
	// NotesFrom lists the remotes whose session pointers a fetch brings.
	NotesFrom []repo.Remote `json:"notesFrom"`
}

// installation is what installing changed, so that uninstalling takes back that and no more.
// Each change is recorded before it is made.
type installation struct {
	private.Versioned
	Folders  []githook.Folder `json:"folders,omitempty"`
	Refspecs []string         `json:"refspecs,omitempty"`
	// AutoApplyWas is empty if installing did not change the setting.
	AutoApplyWas formerSetting `json:"autoApplyWas,omitempty"`
}

type formerSetting string

const (
	wasUnset formerSetting = "unset"
	wasOff   formerSetting = "off"

	autoApplyKey = "skipBoardConfigConfirm"
)

func installationPath(r *repo.Repo) string { return r.Home().GitHooksRecord() }

// openHooksHome opens the checkout whose hooks count, which is never a task's.
func openHooksHome(dir string) (*repo.Repo, error) {
	r, err := repo.Open(dir)
	if err != nil {
		return nil, err
	}
	return local.LayoutCheckout(r)
}

// withInstallation calls use under a lock.
func withInstallation(dir string, use func(r *repo.Repo, record *installation) error) error {
	r, err := openHooksHome(dir)
	if err != nil {
		return err
	}
	defer r.Close()
	unlock, err := private.Lock(r.Home().GitHooksLock())
	if err != nil {
		return err
	}
	defer unlock()
	var record installation
	if _, err := private.ReadJSON(installationPath(r), &record); err != nil {
		return err
	}
	return use(r, &record)
}

func fetchKey(remote repo.Remote) string { return "remote." + string(remote) + ".fetch" }

func refspecsOf(ctx context.Context, r *repo.Repo, remote repo.Remote) []string {
	list, _ := r.Git(ctx, "config", "--get-all", fetchKey(remote)) // it fails if there is none
	return strings.Fields(list)
}

// UninstallGitHooks takes back what InstallGitHooks did. It needs no readable board.
func UninstallGitHooks(ctx context.Context, dir string, notices notify.Sink) error {
	return withInstallation(dir, func(r *repo.Repo, record *installation) error {
		// The usual folder is cleared even if the record of it is lost.
		folders := slices.Compact(append([]githook.Folder{"hooks"}, record.Folders...))
		left, err := githook.Uninstall(ctx, r, folders)
		for _, path := range left {
			notices.About(schema.AboutSetup).Warnf("your earlier hook stays in %s, because the file in its place has changed.", path)
		}
		if err := errors.Join(err, record.removeRefspecs(ctx, r), record.restoreAutoApply(r)); err != nil {
			return err
		}
		return os.RemoveAll(installationPath(r))
	})
}

// InspectGitHooks reports on the hooks of the checkout that holds dir. It changes nothing, and needs no board.
func InspectGitHooks(ctx context.Context, dir string) (GitHooks, error) {
	r, err := openHooksHome(dir)
	if err != nil {
		return GitHooks{}, err
	}
	defer r.Close()
	settings, err := config.Read(config.Of(r.Home()))
	if err != nil {
		return GitHooks{}, err
	}
	_, notOnPath := exec.LookPath("kangentic")
	status := GitHooks{OnPath: notOnPath == nil, AutoApply: settings.AutoApply, NotesFrom: []repo.Remote{}}
	if status.Installed, err = private.ReadJSON(installationPath(r), new(installation)); err != nil {
		return status, err
	}
	for _, remote := range r.Remotes() {
		if slices.Contains(refspecsOf(ctx, r, remote), notes.Refspec(remote)) {
			status.NotesFrom = append(status.NotesFrom, remote)
		}
	}
	status.Hooks, err = githook.Inspect(ctx, r)
	return status, err
}

func (i *installation) save(r *repo.Repo) error {
	i.Versioned = private.Current()
	return private.WriteJSON(installationPath(r), i)
}

// InstallGitHooks makes `git pull` report on the board and fetch session pointers.
// A hook that it cannot install is no error: InspectGitHooks says what to do about it.
func InstallGitHooks(ctx context.Context, p *open.Rooms, autoApply bool) error {
	if err := p.Caller.NeedsPerson(schema.OpHooksInstall.Action().With("auto-apply", "")); autoApply && err != nil {
		return err
	}
	err := withInstallation(cmp.Or(p.Repo.Checkout, p.Repo.GitDir), func(r *repo.Repo, record *installation) error {
		if err := record.save(r); err != nil {
			return err
		}
		err := githook.Install(ctx, r, func(folder githook.Folder) error {
			if !slices.Contains(record.Folders, folder) {
				record.Folders = append(record.Folders, folder)
			}
			return record.save(r)
		})
		if err == nil {
			err = record.addRefspecs(ctx, r)
		}
		if err == nil && autoApply {
			err = record.turnOnAutoApply(r)
		}
		return err
	})
	if err != nil || !autoApply {
		return err
	}
	p.Config.AutoApply = true
	return p.Consent.AutoApply()
}

// addRefspecs skips a remote that has none: a pull from it takes its HEAD, and would take the notes instead.
func (i *installation) addRefspecs(ctx context.Context, r *repo.Repo) error {
	for _, remote := range r.Remotes() {
		refspec := notes.Refspec(remote)
		if has := refspecsOf(ctx, r, remote); len(has) == 0 || slices.Contains(has, refspec) {
			continue
		}
		i.Refspecs = append(i.Refspecs, refspec)
		if err := i.save(r); err != nil {
			return err
		}
		if _, err := r.Git(ctx, "config", "--local", "--add", fetchKey(remote), refspec); err != nil {
			return err
		}
	}
	return nil
}

// removeRefspecs looks in every remote, since one may have been renamed.
func (i *installation) removeRefspecs(ctx context.Context, r *repo.Repo) (err error) {
	for _, remote := range r.Remotes() {
		for _, refspec := range refspecsOf(ctx, r, remote) {
			if slices.Contains(i.Refspecs, refspec) {
				_, unsetErr := r.Git(ctx, "config", "--local", "--fixed-value", "--unset-all", fetchKey(remote), refspec)
				err = errors.Join(err, unsetErr)
			}
		}
	}
	return err
}

func (i *installation) turnOnAutoApply(r *repo.Repo) error {
	settings := config.Of(r.Home())
	files, err := settings.Files()
	if err != nil {
		return err
	}
	own := files[len(files)-1]
	if alone, err := schema.ReadConfig(own); alone.AutoApply || err != nil {
		return err
	}
	// The clone's file sets the key if it overrides one that turns it on.
	layered, err := schema.ReadConfig(schema.ConfigFile{Data: []byte(`{"` + autoApplyKey + `": true}`)}, own)
	if err != nil {
		return err
	}
	i.AutoApplyWas = wasOff
	if layered.AutoApply {
		i.AutoApplyWas = wasUnset
	}
	if err := i.save(r); err != nil {
		return err
	}
	return settings.Set(autoApplyKey, "true")
}

func (i *installation) restoreAutoApply(r *repo.Repo) error {
	settings := (config.Of(r.Home()))
	switch i.AutoApplyWas {
	case wasUnset:
		return settings.Unset(autoApplyKey)
	case wasOff:
		return settings.Set(autoApplyKey, "false")
	}
	return nil
}
