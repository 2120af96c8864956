package environ

import (
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/worktrees/internal/paths"
)

// replacePython says whether a virtualenv or a conda environment is tied to another checkout, and returns the one to
// use. That need not exist.
func (c checkouts) replacePython(env string) (replacement string, tied bool) {
	if turned, elsewhere := c.counterpart(env); elsewhere {
		return turned, true
	}
	if _, own := paths.Inside(c.own, env); own || !filepath.IsAbs(env) {
		return env, false
	}
	isElsewhere := func(source string) bool {
		_, elsewhere := c.counterpart(source)
		return elsewhere
	}
	if slices.ContainsFunc(editableSources(env), isElsewhere) {
		return filepath.Join(c.own, ".venv"), true
	}
	return env, false
}

// turnPythonPrograms takes a folder of PATH, which may be that of a Python environment.
func (c checkouts) turnPythonPrograms(folder string) string {
	env := filepath.Dir(filepath.Clean(folder))
	if !paths.Exists(filepath.Join(env, "pyvenv.cfg")) && !paths.Exists(filepath.Join(env, "conda-meta")) {
		return folder
	}
	if replacement, tied := c.replacePython(env); tied {
		return filepath.Join(replacement, filepath.Base(folder))
	}
	return folder
}

// editableSources lists the folders from which a Python environment imports code in place.
func editableSources(env string) []string {
	var sources []string
	for _, listed := range slices.Concat(readInstalled(env, "*.pth"), readInstalled(env, "*.egg-link")) {
		for line := range strings.Lines(string(listed)) {
			sources = append(sources, strings.TrimSpace(line))
		}
	}
	// An installer may put an import hook in the .pth file. Then only this record names the folder.
	for _, record := range readInstalled(env, "*.dist-info/direct_url.json") {
		var origin struct {
			URL     string `json:"url"`
			DirInfo struct {
				Editable bool `json:"editable"`
			} `json:"dir_info"`
		}
		if json.Unmarshal(record, &origin) != nil || !origin.DirInfo.Editable {
			continue
		}
		if address, err := url.Parse(origin.URL); err == nil {
			sources = append(sources, filepath.FromSlash(address.Path))
		}
	}
	return sources
}

// readInstalled returns the contents of the readable files in site-packages that match a pattern.
func readInstalled(env, pattern string) [][]byte {
	var contents [][]byte
	files := os.DirFS(env)
	for _, sitePackages := range []string{"lib/*/site-packages/", "Lib/site-packages/"} {
		names, _ := fs.Glob(files, sitePackages+pattern) // it fails only for a malformed pattern
		for _, name := range names {
			if data, err := fs.ReadFile(files, name); err == nil {
				contents = append(contents, data)
			}
		}
	}
	return contents
}
