// Package buildoutput recognises the files that an install or a build makes again.
package buildoutput

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// CacheTag is the file by which Cargo, pytest and other tools mark a folder as theirs.
const CacheTag = "CACHEDIR.TAG"

// An executable file of this size has been compiled, unless it is text.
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
		".o", ".a", ".so", ".dylib", ".dll", ".exe", ".rlib", ".rmeta", ".class", ".jar", ".pyc", ".beam", ".wasm",
	}
	// sharedEndings are also those of text files, such as 3D models.
	sharedEndings = []string{".obj", ".lib", ".pdb"}
	// noteEndings are those of what an agent may write at the top of an output folder, to keep it out of git.
	noteEndings = []string{".md", ".txt", ".rst", ".org", ".patch", ".diff"}
)

// Folder returns the outermost folder of build output that a file is in, with a slash at its end, or "".
// name has forward slashes, and ignored says whether git ignores the file.
func Folder(name string, ignored bool) string {
	parts := strings.Split(name, "/")
	for i, folder := range parts[:len(parts)-1] {
		isNoteAtTop := i == len(parts)-2 && isNote(parts[i+1])
		isOutput := ignored && slices.Contains(outputFolders, folder) && !isNoteAtTop
		if isOutput || slices.Contains(toolFolders, folder) {
			return strings.Join(parts[:i+1], "/") + "/"
		}
	}
	return ""
}

func isNote(name string) bool {
	return slices.Contains(noteEndings, path.Ext(name)) && name != "CMakeCache.txt"
}

// IsCompiled reports whether an ignored file, at this path on disk, looks like a compiler's work.
func IsCompiled(file string, info fs.FileInfo) bool {
	ending := filepath.Ext(file)
	if slices.Contains(compiledEndings, ending) {
		return true
	}
	isLargeProgram := info.Mode()&0o100 != 0 && info.Size() > largestScriptBytes
	return (isLargeProgram || slices.Contains(sharedEndings, ending)) && isBinary(file)
}

// isBinary looks for a NUL near the start, as git does.
func isBinary(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 8000)) // what was read is enough to go by
	return bytes.IndexByte(start, 0) >= 0
}
