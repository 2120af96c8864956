package githook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A hook that cannot take a line of shell moves to a twin of the hooks folder.
// It keeps its name and its depth there, and links stand in for its siblings,
// so that it can still dispatch on $0 and follow relative paths.
const twinSuffix = ".kangentic"

// forwarder makes the links each time it runs, to cover siblings that came after the install.
func (n Name) forwarder() string {
	return `#!/bin/sh
# The hook that was here is in the folder beside this one. "kangentic hooks uninstall" brings it back.
here=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)
here=${here%` + twinSuffix + `}
twin=$here` + twinSuffix + `
[ -x "$twin/` + string(n) + `" ] || exit 0
for file in "$here"/* "$here"/.[!.]*; do
	name=${file##*/}
	case $name in *.sample) continue ;; esac
	[ ! -e "$file" ] || [ -e "$twin/$name" ] || ln -s "../${here##*/}/$name" "$twin/$name" 2>/dev/null || true
done
exec "$twin/` + string(n) + `" "$@"
`
}

// aside is where the hook is kept while a forwarder has its place.
func (s script) aside() string {
	return filepath.Join(filepath.Dir(s.path)+twinSuffix, string(s.name))
}

// isStandIn reports whether a path in the twin folder is one of the forwarder's links.
func isStandIn(path, folder string) bool {
	target, _ := os.Readlink(path)
	return filepath.ToSlash(target) == "../"+filepath.Base(folder)+"/"+filepath.Base(path)
}

// immovable says why the hook cannot be set aside, if it cannot.
func (s script) immovable() string {
	folder := filepath.Dir(s.path)
	if exists(s.aside()) && !isStandIn(s.aside(), folder) {
		return "an earlier hook is still kept in " + s.aside()
	}
	siblings, _ := os.ReadDir(folder)
	for _, sibling := range siblings {
		target, err := os.Readlink(filepath.Join(folder, sibling.Name()))
		if err == nil && (filepath.Clean(target) == s.path || filepath.Join(folder, target) == s.path) {
			return "the hook is no shell script, and other hooks are links to it"
		}
	}
	return ""
}

func (s script) setAside() error {
	twin := filepath.Dir(s.aside())
	if err := os.MkdirAll(twin, 0o777); err != nil {
		return err
	}
	// The hooks folder may be an ignored one in the checkout.
	if err := os.WriteFile(filepath.Join(twin, ".gitignore"), []byte("*\n"), 0o666); err != nil {
		return err
	}
	return os.Rename(s.path, s.aside())
}

// removeTwin moves all that is not ours back into the hooks folder, and names what has no place there.
func removeTwin(folder string) (left []string, err error) {
	twin := folder + twinSuffix
	entries, _ := os.ReadDir(twin) // usually there is none
	for _, entry := range entries {
		path := filepath.Join(twin, entry.Name())
		home := filepath.Join(folder, entry.Name())
		switch {
		case entry.Name() == ".gitignore":
		case isStandIn(path, folder):
			err = errors.Join(err, os.Remove(path))
		case exists(home):
			left = append(left, path)
		default:
			err = errors.Join(err, os.Rename(path, home))
		}
	}
	if err != nil {
		return left, fmt.Errorf("empty %s: %w", twin, err)
	}
	if len(left) > 0 {
		return left, nil
	}
	return nil, os.RemoveAll(twin)
}
