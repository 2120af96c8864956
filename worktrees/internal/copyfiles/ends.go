package copyfiles

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kangentic/worktrees/internal/paths"
	"kangentic/worktrees/internal/report"
)

var errTaken = errors.New("the branch has its own, and a copy over it would get committed")

// ends are the two checkouts of a copy. A list can come from a teammate, so os.Root keeps both ends inside them.
type ends struct {
	from, to *os.Root
	// sourcePath finds the source's own path in a text.
	sourcePath *regexp.Regexp
}

func openEnds(source, worktree string) (ends, error) {
	from, err := os.OpenRoot(source)
	if err != nil {
		return ends{}, err
	}
	to, err := os.OpenRoot(worktree)
	if err != nil {
		return ends{}, errors.Join(err, from.Close())
	}
	return ends{from: from, to: to, sourcePath: pathFinder(source)}, nil
}

func (e ends) close() {
	_ = e.from.Close()
	_ = e.to.Close()
}

// copyAll copies files and links. It passes over those that the worktree has, and tells once of any that fail.
func (e ends) copyAll(ctx context.Context, names []string, notify report.Notifier) (copied []string, err error) {
	var links, failed []string
	var firstFailure error
	note := func(name string, err error) {
		switch {
		case err == nil:
			copied = append(copied, name)
		case !errors.Is(err, errTaken):
			failed = append(failed, name)
			if firstFailure == nil {
				firstFailure = err
			}
		}
	}
	for _, name := range names {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if info, err := e.from.Lstat(name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			links = append(links, name)
		} else {
			note(name, e.copyFile(name))
		}
	}
	// Last, so that it is known which links would lead nowhere.
	for _, name := range links {
		note(name, e.copyLink(name))
	}
	if len(failed) > 0 {
		notify.Warnf("could not copy %s into the worktree (%v)", report.Some(failed), firstFailure)
	}
	return copied, nil
}

// makeRoom makes the folder for a name that the worktree does not have.
func (e ends) makeRoom(name string) error {
	if !isCheckoutPath(name) {
		return errors.New("it is not a path inside the checkout")
	}
	if _, err := e.to.Lstat(name); err == nil {
		return errTaken
	}
	return e.to.MkdirAll(filepath.Dir(name), 0o777)
}

func isCheckoutPath(name string) bool {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "\r\n") {
		return false
	}
	return !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

// copyFile follows a link, as long as that stays in the checkout.
func (e ends) copyFile(name string) error {
	info, err := e.from.Stat(name)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a git repository of its own, or a part of one")
	case !info.Mode().IsRegular():
		return errors.New("it is not a file")
	}
	if err := e.makeRoom(name); err != nil {
		return err
	}
	if err := e.write(name, info); err != nil {
		_ = e.to.Remove(name) // half a file would pass for the whole
		return err
	}
	return nil
}

func (e ends) write(name string, info fs.FileInfo) error {
	if text, changed := e.retargeted(name, info); changed {
		return e.to.WriteFile(name, text, info.Mode().Perm())
	}
	source, err := e.from.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := clone(source, e.to, name, info.Mode().Perm()); err != nil {
		return err
	}
	// Build tools judge by this time whether what they made is older than the fresh checkout.
	return e.to.Chtimes(name, info.ModTime(), info.ModTime())
}

// createWith makes a new file, and has fill give it its content.
func createWith(to *os.Root, name string, mode fs.FileMode, fill func(*os.File) error) error {
	file, err := to.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	fillErr := fill(file)
	return errors.Join(fillErr, file.Close())
}

func copyBytes(to, from *os.File) error {
	_, err := io.Copy(to, from)
	return err
}

// copyLink makes a link into the checkout lead to the same place in the worktree, and any other to where it led.
func (e ends) copyLink(name string) error {
	written, err := e.from.Readlink(name)
	if err != nil {
		return err
	}
	folder := filepath.Dir(name)
	target := paths.Absolute(filepath.Join(e.from.Name(), folder), written)
	if inCheckout, ok := paths.Inside(e.from.Name(), target); ok {
		if e.wouldLoseFile(name, inCheckout) {
			return e.copyFile(name)
		}
		target, err = filepath.Rel(folder, inCheckout)
		if err != nil {
			return fmt.Errorf("follow the link: %w", err)
		}
	}
	if err := e.makeRoom(name); err != nil {
		return err
	}
	return e.to.Symlink(target, name)
}

// wouldLoseFile reports whether a link leads to a file that was not copied, as a package's .env to the shared one.
func (e ends) wouldLoseFile(link, target string) bool {
	info, err := e.from.Stat(link)
	if err != nil || !info.Mode().IsRegular() || isLauncher(link) {
		return false
	}
	return !paths.Exists(filepath.Join(e.to.Name(), target))
}
