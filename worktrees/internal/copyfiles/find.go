package copyfiles

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/schema"
	"kangentic/worktrees/internal/buildoutput"
	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
	"kangentic/worktrees/internal/workdir"
)

// includeFile lists, in the syntax of .gitignore, the ignored files that each worktree needs.
const includeFile = ".worktreeinclude"

// find returns the files that the list names one by one, and those that folders and patterns bring.
func (c Copier) find(ctx context.Context, ends ends, list []string) (named, matched []string, err error) {
	if c.NamedOnly {
		for _, listed := range list {
			if paths.Exists(filepath.Join(c.Source.Path, listed)) {
				named = append(named, filepath.ToSlash(filepath.Clean(listed)))
			}
		}
		return named, nil, nil
	}
	var patterns []string
	for _, listed := range list {
		name := filepath.ToSlash(filepath.Clean(listed))
		info, err := ends.from.Stat(name)
		switch {
		case err != nil && strings.ContainsAny(name, "*?["):
			// A file whose own name has such a character is taken by that name.
			patterns = append(patterns, "/"+name)
		case errors.Is(err, fs.ErrNotExist):
			// One list serves many projects.
		case err == nil && info.IsDir() && isCheckoutPath(name):
			files, err := c.untrackedIn(ctx, name)
			if err != nil {
				return nil, nil, fmt.Errorf("list %q for git.copyFiles: %w", listed, err)
			}
			matched = append(matched, files...)
		case !slices.Contains(named, name):
			named = append(named, name)
		}
	}
	byPattern, err := c.matching(ctx, patterns)
	if err != nil {
		return nil, nil, fmt.Errorf("match the patterns of git.copyFiles: %w", err)
	}
	included, err := c.included(ctx, ends)
	if err != nil {
		return nil, nil, fmt.Errorf("read %s: %w", includeFile, err)
	}
	matched = slices.Concat(matched, byPattern, included)
	slices.Sort(matched)
	return named, slices.Compact(matched), nil
}

// untrackedIn asks git from within the folder, which may belong to a submodule.
func (c Copier) untrackedIn(ctx context.Context, folder string) ([]string, error) {
	names, err := workdir.At(c.Source.Git, filepath.Join(c.Source.Path, folder)).List(ctx, "--others")
	for i, name := range names {
		names[i] = path.Join(folder, name)
	}
	return slices.DeleteFunc(names, isOurs), err
}

// matching lists the untracked files that the lines of a .gitignore would match.
func (c Copier) matching(ctx context.Context, lines []string) ([]string, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	file, err := os.CreateTemp("", "kangentic-patterns-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, writeErr := file.WriteString(strings.Join(lines, "\n") + "\n")
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return nil, err
	}
	names, err := c.Source.List(ctx, "--others", "--ignored", "--exclude-from="+file.Name())
	text := strings.Join(lines, "\n")
	// `.env` is not meant to find those of installed packages, which would leave half a node_modules.
	inUnnamedPackage := func(name string) bool {
		folder := path.Base(buildoutput.Folder(name, false))
		return slices.Contains([]string{"node_modules", ".venv", "venv"}, folder) && !strings.Contains(text, folder)
	}
	return slices.DeleteFunc(names, func(name string) bool { return isOurs(name) || inUnnamedPackage(name) }), err
}

func isOurs(name string) bool { return strings.HasPrefix(name, home.BoardsDir+"/") }

// included lists the files of .worktreeinclude. As with the other tools that read it, only ignored files count. The
// file comes through git, and must not get the person's untracked work copied and then hidden from `git status`.
func (c Copier) included(ctx context.Context, ends ends) ([]string, error) {
	lines, err := readInclude(ends.from)
	if errors.Is(err, fs.ErrNotExist) {
		lines, err = readInclude(ends.to) // the checkout may be on an older branch
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		c.Notify.Warnf("%s was skipped: %v", includeFile, err)
		return nil, nil
	}
	names, err := c.matching(ctx, lines)
	if err != nil {
		return nil, err
	}
	ignored, visible, err := c.Source.SplitIgnored(ctx, names)
	if len(visible) > 0 {
		c.Notify.Infof("%s: skipped %s, which git does not ignore; add such files to .gitignore, or to git.copyFiles",
			includeFile, report.Some(visible))
	}
	return ignored, err
}

func readInclude(checkout *os.Root) ([]string, error) {
	file, err := checkout.Open(includeFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(schema.TextReader(file))
	if err != nil {
		return nil, err
	}
	lines := strings.Split(schema.WithLF(string(text)), "\n")
	for i, line := range lines {
		// Git would match nothing with such a line, and it can only mean the top of the checkout.
		if rest, ok := strings.CutPrefix(line, "./"); ok {
			lines[i] = "/" + rest
		}
	}
	return lines, nil
}
