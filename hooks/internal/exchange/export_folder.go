package exchange

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/schema"
)

// The manifest lists each file that an export wrote, with its hash. Only a file that still matches is replaced or
// removed.
const manifestName = ".kangentic-export"

var manifestHeader = "# The files that " + schema.OpExport.Action().String() + " wrote here. It changes no others.\n"

// Written says what an export did to its folder.
type Written struct {
	Tasks, Changed, Removed int
	// Kept lists the files that the board no longer has, and that stay because someone edited them.
	Kept []string
}

// exportedFile is made only when it is written, so that the attachments are never all in memory.
type exportedFile struct {
	hash    schema.ContentHash
	content func() ([]byte, error)
}

func textFile(content []byte) exportedFile {
	return exportedFile{hash: schema.HashContent(content), content: func() ([]byte, error) { return content, nil }}
}

func (e *Export) files() (map[string]exportedFile, error) {
	readme := e.page(func(t *entry) string {
		return fmt.Sprintf("[%s](%s/%s)", escape(t.Title), tasksDir, t.fileName())
	})
	files := map[string]exportedFile{"README.md": textFile([]byte(readme))}
	for _, t := range e.entries() {
		text, err := e.taskFile(t)
		if err != nil {
			return nil, err
		}
		files[path.Join(tasksDir, t.fileName())] = textFile(text)
		for _, attachment := range t.Attachments {
			files[path.Join(tasksDir, attachmentsDir, ".gitattributes")] = textFile([]byte(attributes))
			files[path.Join(tasksDir, attachmentPath(attachment))] = exportedFile{
				hash:    attachment.Hash,
				content: func() ([]byte, error) { return e.content(attachment) },
			}
		}
	}
	return files, nil
}

// WriteFolder brings a folder up to date. It checks every file before it writes one.
func (e *Export) WriteFolder(ctx context.Context, dir string, progress func(done, total int)) (Written, error) {
	written := Written{Tasks: len(e.byID)}
	files, err := e.files()
	if err != nil {
		return written, err
	}
	f, err := openFolder(dir)
	if err != nil {
		return written, err
	}
	defer func() { _ = f.root.Close() }()
	outdated, err := f.outdated(files)
	if err != nil {
		return written, err
	}
	stale, edited := f.unwanted(files)
	written.Kept = edited
	// Until the end the manifest has both versions of a file, so that an export that is cut short can be repeated.
	final := map[string][]schema.ContentHash{}
	for name, file := range files {
		final[name] = []schema.ContentHash{file.hash}
		f.manifest[name] = append(f.manifest[name], file.hash)
	}
	if err := f.writeManifest(f.manifest); err != nil {
		return written, err
	}
	for at, name := range outdated {
		progress(at, len(outdated))
		content, err := files[name].content()
		if err != nil {
			return written, err
		}
		if content != nil {
			if err := f.write(name, content); err != nil {
				return written, err
			}
			written.Changed++
		}
		if err := ctx.Err(); err != nil {
			return written, err
		}
	}
	for _, name := range stale {
		if err := f.root.Remove(name); err != nil {
			return written, err
		}
		written.Removed++
	}
	return written, f.writeManifest(final)
}

// folder confines every path, and every link, to the folder that was named.
type folder struct {
	root     *os.Root
	manifest map[string][]schema.ContentHash
}

func openFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("%w; --dir needs a folder that can be written to", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{root: root, manifest: map[string][]schema.ContentHash{}}
	if err := f.readManifest(); err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return f, nil
}

// outdated lists the files to write. It refuses if that would replace a file that is not as an export left it.
func (f *folder) outdated(files map[string]exportedFile) ([]string, error) {
	var outdated []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		hashes, err := f.hashes(name)
		if err != nil {
			return nil, err
		}
		switch {
		case slices.Contains(hashes, files[name].hash):
			// It is up to date.
		case hashes == nil || f.wrote(name, hashes):
			outdated = append(outdated, name)
		case f.manifest[name] != nil:
			return nil, fmt.Errorf("%s was edited since it was exported, so nothing was written; "+
				"move or delete it, or name another folder", f.path(name))
		default:
			return nil, f.errForeign(name)
		}
	}
	return outdated, nil
}

// unwanted finds the files of an earlier export that are not among files: the names of those that may go, and the
// paths of those that someone has edited.
func (f *folder) unwanted(files map[string]exportedFile) (stale, edited []string) {
	for _, name := range slices.Sorted(maps.Keys(f.manifest)) {
		if _, wanted := files[name]; wanted {
			continue
		}
		hashes, err := f.hashes(name)
		switch {
		case err != nil:
			edited = append(edited, f.path(name))
		case hashes == nil:
			// It is gone already.
		case f.wrote(name, hashes):
			stale = append(stale, name)
		default:
			edited = append(edited, f.path(name))
		}
	}
	return stale, edited
}

func (f *folder) readManifest() error {
	for _, name := range []string{manifestName, tasksDir, path.Join(tasksDir, attachmentsDir)} {
		info, err := f.root.Lstat(name)
		if err != nil {
			continue
		}
		isLink := info.Mode()&fs.ModeSymlink != 0
		mustBeDir := name != manifestName
		if isLink || info.IsDir() != mustBeDir {
			return f.errForeign(name)
		}
	}
	data, err := f.root.ReadFile(manifestName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	lines, ours := strings.CutPrefix(schema.WithLF(string(data)), manifestHeader)
	if !ours {
		return f.errForeign(manifestName)
	}
	for line := range strings.SplitSeq(lines, "\n") {
		hash, name, _ := strings.Cut(line, "  ")
		// The manifest may have come through git, so it is believed only about the places that an export writes to.
		if isExportPath(name) {
			f.manifest[name] = append(f.manifest[name], schema.ContentHash(hash))
		}
	}
	return nil
}

func isExportPath(name string) bool {
	dir, base := path.Split(name)
	switch dir {
	case "":
		return base == "README.md"
	case tasksDir + "/":
		return isMarkdown(base)
	case tasksDir + "/" + attachmentsDir + "/":
		return true
	}
	return false
}

func (f *folder) writeManifest(manifest map[string][]schema.ContentHash) error {
	text := []byte(manifestHeader)
	for _, name := range slices.Sorted(maps.Keys(manifest)) {
		for _, hash := range slices.Compact(manifest[name]) {
			text = fmt.Appendf(text, "%s  %s\n", hash, name)
		}
	}
	return f.write(manifestName, text)
}

func (f *folder) path(name string) string {
	return filepath.Join(f.root.Name(), filepath.FromSlash(name))
}

func (f *folder) errForeign(name string) error {
	return fmt.Errorf("%s is in the way and no export wrote it, so nothing was written; "+
		"move it, or name another folder", f.path(name))
}

// hashes returns a file's hash as it is and with LF line endings, since git may have checked it out with others.
// A missing file has none.
func (f *folder) hashes(name string) ([]schema.ContentHash, error) {
	info, err := f.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, f.errForeign(name)
	}
	data, err := f.root.ReadFile(name)
	if err != nil {
		return nil, err
	}
	withLF := []byte(schema.WithLF(string(data)))
	return []schema.ContentHash{schema.HashContent(data), schema.HashContent(withLF)}, nil
}

func (f *folder) wrote(name string, hashes []schema.ContentHash) bool {
	return slices.ContainsFunc(hashes, func(hash schema.ContentHash) bool {
		return slices.Contains(f.manifest[name], hash)
	})
}

// write never leaves half a file, which the next export would take for someone's edit.
func (f *folder) write(name string, content []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	temporary := manifestName + "-" + schema.RandomID(8)
	if err := f.root.WriteFile(temporary, content, 0o666); err != nil {
		_ = f.root.Remove(temporary) // it may never have been made
		return fmt.Errorf("write %s: %w", f.path(name), err)
	}
	if err := f.root.Rename(temporary, name); err != nil {
		_ = f.root.Remove(temporary)
		return fmt.Errorf("write %s: %w", f.path(name), err)
	}
	return nil
}
