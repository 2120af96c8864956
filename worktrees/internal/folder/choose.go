package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
)

// besideSuffix turns the path of a checkout into that of the folder of its worktrees.
const besideSuffix = ".worktrees"

// Beside is the folder next to a main checkout that holds its worktrees.
func Beside(checkout string) string { return checkout + besideSuffix }

// UsualCheckoutOf returns where the main checkout of a worktree would be, going by the worktree's path alone.
func UsualCheckoutOf(worktree string) (string, bool) {
	parent := filepath.Dir(worktree)
	if checkout, beside := strings.CutSuffix(parent, besideSuffix); beside {
		return checkout, true
	}
	return strings.CutSuffix(parent, filepath.FromSlash("/"+home.DefaultWorktreesDir))
}

// Choose returns the absolute path for a new worktree. setting is git.worktreeDir.
func Choose(r *repo.Repo, setting, name string, notify report.Notifier) (string, error) {
	parent, err := Parent(r, setting)
	if err != nil {
		return "", err
	}
	path := filepath.Join(parent, name)
	// Another clone of the project may have been at this one's path, and have left its worktree for the same task.
	for n := 2; gitadmin.Of(path) != ""; n++ {
		notify.Infof("%s is not a worktree of this clone, and stays as it is", path)
		path = filepath.Join(parent, fmt.Sprintf("%s-%d", name, n))
	}
	return path, nil
}

// Parent returns the folder in which new worktrees go. setting is git.worktreeDir.
func Parent(r *repo.Repo, setting string) (string, error) {
	if setting == "" {
		return paths.Canonical(usualParent(r)), nil
	}
	parent := filepath.FromSlash(setting)
	first, rest, _ := strings.Cut(parent, string(filepath.Separator))
	if first == "~" {
		userHome, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("expand git.worktreeDir %q: %w", setting, err)
		}
		parent = filepath.Join(userHome, rest)
	}
	return paths.Canonical(paths.Absolute(paths.Root(r), parent)), nil
}

func usualParent(r *repo.Repo) string {
	if r.MainCheckout != "" && WhyNotBeside(r.MainCheckout) == "" {
		return Beside(r.MainCheckout)
	}
	return filepath.Join(paths.Root(r), home.DefaultWorktreesDir)
}

// WhyNotBeside says why worktrees cannot lie beside a main checkout, or "" if they can.
func WhyNotBeside(checkout string) string {
	nearest := Beside(checkout)
	// A folder that is there already may have been made, or mounted, for this purpose.
	prepared := paths.Exists(nearest)
	if !prepared {
		nearest = filepath.Dir(checkout)
	}
	switch {
	case !canWriteIn(nearest):
		return nearest + " cannot be written"
	case inACheckout(nearest):
		return nearest + " belongs to another checkout"
	case !prepared && !sameFileSystem(checkout, nearest):
		return nearest + " is on another file system"
	}
	return ""
}

func inACheckout(dir string) bool {
	around, err := repo.Open(dir)
	if err != nil {
		return !errors.Is(err, repo.ErrNotARepository)
	}
	defer around.Close()
	// The checkouts of a bare repository often lie in a folder that has a .git file for it.
	return around.Checkout != ""
}

// LeftBehind reports whether a worktree must not be rebuilt at its old path: that lies beside the place from which the
// repository was moved or copied, or another clone has a worktree there.
func LeftBehind(r *repo.Repo, path string) bool {
	if isOthers(r, path) {
		return true
	}
	parent := filepath.Dir(path)
	if r.MainCheckout == "" || !strings.HasSuffix(parent, besideSuffix) {
		return false
	}
	return parent != paths.Canonical(Beside(r.MainCheckout))
}

// isOthers reports whether path holds a worktree that another clone made.
func isOthers(r *repo.Repo, path string) bool {
	admin := gitadmin.Of(path)
	_, ours := paths.Inside(r.CommonDir, string(admin))
	return admin != "" && !ours
}
