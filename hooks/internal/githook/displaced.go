package githook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A hook that cannot take a line of shell is displaced: it moves to a folder beside the hooks folder, whose name
// ends in this. It keeps its name and its depth there, and links stand in for its siblings, so that it can still
// dispatch on $0 and follow relative paths.
const displacedSuffix = ".kangentic"

// forwarder is the script that takes a displaced hook's place. It makes the links each time it runs, to cover siblings
// that came after the install. Uninstall knows it by its exact text, which must therefore never change.
func (n Name) forwarder() string {
	return `#!/bin/sh
# The hook that was here is in the folder beside this one. "kangentic hooks uninstall" brings it back.
here=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)
here=${here%` + displacedSuffix + `}
twin=$here` + displacedSuffix + `
[ -x "$twin/` + string(n) + `" ] || exit 0
for file in "$here"/* "$here"/.[!.]*; do
	name=${file##*/}
	case $name in *.sample) continue ;; esac
	[ ! -e "$file" ] || [ -e "$twin/$name" ] || ln -s "../${here##*/}/$name" "$twin/$name" 2>/dev/null || true
done
exec "$twin/` + string(n) + `" "$@"
`
}

// displacedPath is where the hook is kept while a forwarder has its place.
func (s script) displacedPath() string {
	return filepath.Join(filepath.Dir(s.path)+displacedSuffix, string(s.name))
}

// isSiblingLink reports whether a path beside a displaced hook is one of the forwarder's links.
func isSiblingLink(path, folder string) bool {
	target, _ := os.Readlink(path)
	return filepath.ToSlash(target) == "../"+filepath.Base(folder)+"/"+filepath.Base(path)
}

// reasonNotToDisplace says why the hook cannot be displaced, if it cannot.
func (s script) reasonNotToDisplace() string {
	folder := filepath.Dir(s.path)
	if exists(s.displacedPath()) && !isSiblingLink(s.displacedPath(), folder) {
		return "an earlier hook is still kept in " + s.displacedPath()
	}
	siblings, _ := os.ReadDir(folder)
	for _, sibling := range siblings {
		target, err := os.Readlink(filepath.Join(folder, sibling.Name()))
		if err != nil {
			continue // no link
		}
		if filepath.Clean(target) == s.path || filepath.Join(folder, target) == s.path {
			return "the hook is no shell script, and other hooks are links to it"
		}
	}
	return ""
}

func (s script) displace() error {
	dir := filepath.Dir(s.displacedPath())
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	// The hooks folder may be an ignored one in the checkout.
	if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666); err != nil {
		return err
	}
	return os.Rename(s.path, s.displacedPath())
}

// restoreDisplaced moves all that is not ours back into the hooks folder, and names what has no place there.
func restoreDisplaced(folder string) (left []string, err error) {
	dir := folder + displacedSuffix
	entries, _ := os.ReadDir(dir) // usually there is none
	var errs []error
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		original := filepath.Join(folder, entry.Name())
		switch {
		case entry.Name() == ".gitignore":
			// It goes with the folder.
		case isSiblingLink(path, folder):
			errs = append(errs, os.Remove(path))
		case exists(original):
			left = append(left, path)
		default:
			errs = append(errs, os.Rename(path, original))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return left, fmt.Errorf("empty %s: %w", dir, err)
	}
	if len(left) > 0 {
		return left, nil
	}
	return nil, os.RemoveAll(dir)
}
