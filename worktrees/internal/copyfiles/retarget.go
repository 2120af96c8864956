package copyfiles

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// maxLauncherBytes is more than any script that an installer writes.
const maxLauncherBytes = 256 << 10

// pathFinder matches a path where it is whole, with what comes before and after it.
func pathFinder(dir string) *regexp.Regexp {
	literal := regexp.QuoteMeta(strings.ToValidUTF8(dir, ""))
	return regexp.MustCompile(`(^|[^\w./-]|file://)` + literal + `([/"':\r\n]|$)`)
}

// retargeted returns a file's text with the worktree's path in place of the checkout's, if an installer wrote it there.
// Otherwise a copied virtualenv would run, import and install into the checkout's.
func (e ends) retargeted(name string, info fs.FileInfo) (text []byte, changed bool) {
	if info.Size() > maxLauncherBytes || !isLauncher(name) && !locatesPythonCode(name) {
		return nil, false
	}
	text, err := e.from.ReadFile(name)
	if err != nil || bytes.IndexByte(text, 0) >= 0 || !e.sourcePath.Match(text) {
		return nil, false
	}
	replacement := "${1}" + strings.ReplaceAll(e.to.Name(), "$", "$$") + "${2}"
	return e.sourcePath.ReplaceAll(text, []byte(replacement)), true
}

func isLauncher(name string) bool {
	return slices.Contains([]string{"bin", ".bin", "Scripts"}, path.Base(path.Dir(name)))
}

func locatesPythonCode(name string) bool {
	file := path.Base(name)
	isRecord := file == "direct_url.json" || slices.Contains([]string{".pth", ".egg-link"}, path.Ext(file))
	return strings.Contains(name, "/site-packages/") && (isRecord || strings.Contains(file, "editable"))
}
