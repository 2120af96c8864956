// Package buildoutput recognises the files that an install or a build makes again.
package buildoutput

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// CacheTag is the file by which Cargo, pytest and other tools mark a folder as theirs.
const CacheTag = "CACHEDIR.TAG"

// A script is never this large, so an executable file that is has been compiled.
const largestScriptBytes = 1 << 20

var (
	// toolFolders belong to a tool, wherever they are.
	toolFolders = []string{
		"node_modules", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".angular", ".parcel-cache", ".turbo",
		".venv", "venv", ".tox", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache",
		".gradle", ".terraform", ".dart_tool", ".stack-work", ".zig-cache", ".cache",
	}
	// outputFolders have names that source folders have too, so they count only where git ignores them.
	outputFolders = []string{
		"target", "build", "_build", ".build", "dist", "dist-newstyle", "obj", "zig-out", "DerivedData", "Pods",
		"vendor", "cmake-build-debug", "cmake-build-release",
	}
	compiledEndings = []string{
		".o", ".obj", ".a", ".lib", ".so", ".dylib", ".dll", ".exe", ".pdb", ".rlib", ".rmeta", ".class", ".jar", ".pyc",
		".beam", ".wasm",
	}
)

// Folder returns the outermost folder of build output that a file is in, with a slash at its end, or "".
// name has forward slashes, and ignored says whether git ignores the file.
func Folder(name string, ignored bool) string {
	parts := strings.Split(name, "/")
	for i, folder := range parts[:len(parts)-1] {
		isOutput := ignored && slices.Contains(outputFolders, folder)
		if isOutput || slices.Contains(toolFolders, folder) {
			return strings.Join(parts[:i+1], "/") + "/"
		}
	}
	return ""
}

// IsCompiled reports whether an ignored file looks like a compiler's work.
func IsCompiled(name string, info fs.FileInfo) bool {
	if slices.Contains(compiledEndings, path.Ext(name)) {
		return true
	}
	isExecutable := info.Mode()&0o100 != 0
	return isExecutable && info.Size() > largestScriptBytes
}
