package worktrees_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestWorktreeIncludeAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	const plain = ".env\n# certificates\nbuild/my certs/\n"
	windows := strings.ReplaceAll(plain, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	must(t, err)
	for name, text := range map[string]string{
		"plain":           plain,
		"CRLF":            windows,
		"CR":              strings.ReplaceAll(plain, "\n", "\r"),
		"byte order mark": "\ufeff" + windows,
		"UTF-16":          utf16,
		"no last newline": strings.TrimSpace(plain),
		"trailing spaces": strings.ReplaceAll(plain, "\n", "  \n\n"),
		"dot and slash":   "./.env\n./build/my certs\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.Commit(".worktreeinclude", text)
			p.Write(".env", "TOKEN=1")
			p.Write("build/my certs/ü.pem", "key")
			p.Write("build/app", "binary")
			w := p.start()
			equal(t, read(w.Path, ".env"), "TOKEN=1")
			equal(t, read(w.Path, "build", "my certs", "ü.pem"), "key")
			equal(t, exists(w.Path, "build", "app"), false)
			p.silent()
		})
	}
}

func TestCopiedLinksLeadIntoTheWorktree(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	outside := filepath.Join(tempDir(t), "shared.txt")
	must(t, os.WriteFile(outside, []byte("shared"), 0o666))
	toOutside, err := filepath.Rel(filepath.Join(p.Path, "build"), outside)
	must(t, err)
	p.Write(".env", "TOKEN=1")
	p.Write("build/plain", "plain")
	for name, target := range map[string]string{
		"relative": "../a.txt", "absolute": filepath.Join(p.Path, "a.txt"), "outside": toOutside, "env": "../.env",
	} {
		must(t, os.Symlink(target, filepath.Join(p.Path, "build", name)))
	}
	p.options.CopyFiles = []string{"build"}

	w := p.start()
	w.Write("a.txt", "the task's")
	equal(t, read(w.Path, "build", "relative"), "the task's")
	equal(t, read(w.Path, "build", "absolute"), "the task's")
	equal(t, read(w.Path, "build", "outside"), "shared")
	equal(t, read(w.Path, "build", "env"), "TOKEN=1")
	w.Write("build/plain", "changed")
	equal(t, read(p.Path, "build", "plain"), "plain")
	p.silent()
}

func TestALargeFolderKeepsTheRecordsSmall(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for i := range 300 {
		p.Write(fmt.Sprintf("apps/web/node_modules/p%d/index.js", i), "code")
	}
	p.options.CopyFiles = []string{"**/node_modules"}
	w := p.start()
	equal(t, read(w.Path, "apps/web/node_modules/p299/index.js"), "code")
	equal(t, w.status(), "")
	equal(t, strings.Count(read(p.Path, ".git", "info", "exclude"), "node_modules"), 1)
	equal(t, strings.Count(read(p.Path, ".git", "kangentic", "worktrees", string(task)+".json"), "node_modules"), 0)
}
