package setup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/workdir"
)

// LinkWorkspacePackages is for a worktree inside the main checkout. Node looks for a package in each folder above, and
// the checkout's node_modules links a workspace's packages to the checkout's code. So the worktree gets its own.
func LinkWorkspacePackages(ctx context.Context, mainCheckout string, worktree workdir.Dir) error {
	if _, inside := paths.Inside(mainCheckout, worktree.Path); !inside {
		return nil
	}
	targets := workspaceLinks(mainCheckout)
	var missing []string
	for name := range targets {
		if !paths.Exists(filepath.Join(worktree.Path, name)) {
			missing = append(missing, name)
		}
	}
	// One that git does not ignore would get committed.
	ignored, err := worktree.IgnoredAmong(ctx, missing)
	if err != nil || len(ignored) == 0 {
		return err
	}
	root, err := os.OpenRoot(worktree.Path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range ignored {
		if err := link(root, name, targets[name]); err != nil {
			return fmt.Errorf("link the workspace's package %s: %w", name, err)
		}
	}
	return nil
}

// workspaceLinks maps each link in node_modules that leads to the project's own code to its target.
// Both are paths from the top of the checkout.
func workspaceLinks(checkout string) map[string]string {
	targets := map[string]string{}
	for _, pattern := range []string{"node_modules/*", "node_modules/@*/*", "node_modules/.bin/*"} {
		names, _ := fs.Glob(os.DirFS(checkout), pattern) // it fails only for a malformed pattern
		for _, name := range names {
			target, inside := paths.Inside(checkout, paths.Canonical(filepath.Join(checkout, name)))
			if inside && !slices.Contains(strings.Split(target, "/"), "node_modules") {
				targets[name] = target
			}
		}
	}
	return targets
}

func link(root *os.Root, name, target string) error {
	relative, err := filepath.Rel(filepath.Dir(name), target)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return root.Symlink(relative, name)
}
