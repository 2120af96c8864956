package exchange

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"kangentic/schema"
)

// Shape says how to take a Markdown file.
type Shape string

// The shapes. With none, each file's name and content decide.
const (
	OneTask   Shape = "task"
	Checklist Shape = "checklist"
)

// ReadOptions says what to import.
type ReadOptions struct {
	// Paths names files and folders; "-" is Stdin.
	Paths []string
	Stdin io.Reader
	Shape Shape
	// Progress hears of each file in a folder.
	Progress func(done, total int)
}

// Read reads every path, in whichever format it has.
func Read(ctx context.Context, options ReadOptions) (*Batch, error) {
	b := &Batch{options: options, ignored: map[string]bool{}, doubts: tally{}, visited: map[string]bool{}}
	projects := map[string]*backlogProject{}
	for _, path := range options.Paths {
		if err := b.readPath(ctx, path, projects); err != nil {
			return nil, err
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		if err := b.readBacklog(ctx, projects[dir]); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(b.markdown, byPlace)
	if err := b.addScope(b.markdown); err != nil {
		return nil, err
	}
	b.Notices = b.doubts.lines()
	if len(b.ignored) > 0 {
		b.Notices = append(b.Notices, "warning: these keys are not imported: "+strings.Join(slices.Sorted(maps.Keys(b.ignored)), ", "))
	}
	return b, ctx.Err()
}

func (b *Batch) readPath(ctx context.Context, path string, projects map[string]*backlogProject) error {
	if path == "-" {
		if !b.isNew(path) {
			return nil
		}
		text, err := readText("standard input", b.options.Stdin)
		if err != nil {
			return err
		}
		return b.readStream(source{name: "standard input", text: text})
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	project, err := findBacklog(path, info.IsDir())
	switch {
	case err != nil:
		return err
	case project != nil:
		if known := projects[absolute(project.dir)]; known != nil {
			maps.Copy(known.wanted, project.wanted)
		} else {
			projects[absolute(project.dir)] = project
		}
		return nil
	case info.IsDir():
		return b.readFolder(ctx, path)
	case !b.isNew(path):
		return nil
	}
	file, err := readFile(path)
	if err != nil {
		return err
	}
	return b.readStream(file)
}

// isNew keeps a file that is named twice from counting as two tasks with one title.
func (b *Batch) isNew(path string) bool {
	seen := b.visited[absolute(path)]
	b.visited[absolute(path)] = true
	return !seen
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// source is a file's text, with LF line endings.
type source struct {
	name, text string
	// stem is the file's own name without its ending; standard input has none.
	stem     string
	inFolder bool
}

const maxSourceBytes = 1 << 30

func errTooLarge(name string) error {
	return fmt.Errorf("%s is over the limit of 1 GiB; split it", name)
}

func readFile(path string) (source, error) {
	file, err := os.Open(path)
	if err != nil {
		return source{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxSourceBytes {
		return source{}, errTooLarge(path)
	}
	text, err := readText(path, file)
	return source{name: path, text: text, stem: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}, err
}

func readText(name string, r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(schema.TextReader(r), encoding.UTF8Validator), maxSourceBytes+1))
	text, _, hasNUL := strings.Cut(schema.WithLF(string(data)), "\x00")
	line := strings.Count(text, "\n") + 1
	switch {
	case hasNUL:
		return "", fmt.Errorf("%s: line %d: a NUL byte; save the file as UTF-8 text", name, line)
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return "", fmt.Errorf("%s: line %d: not UTF-8 text; save the file as UTF-8", name, line)
	case err != nil:
		return "", fmt.Errorf("read %s: %w", name, err)
	case len(data) > maxSourceBytes:
		return "", errTooLarge(name)
	}
	return text, nil
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

func (b *Batch) isEmpty(file source) bool {
	empty := strings.TrimSpace(file.text) == ""
	if empty {
		b.doubts.add("there is no task in an empty file", file.name)
	}
	return empty
}

// readStream reads a file that the person named.
func (b *Batch) readStream(file source) error {
	start := strings.TrimSpace(file.text)
	switch {
	case b.isEmpty(file):
		return nil
	case isMarkdown(file.name), strings.HasPrefix(start, "[ ] "), strings.HasPrefix(strings.ToLower(start), "[x] "):
	case start[0] == '{' || start[0] == '[' || strings.Contains(strings.ToLower(filepath.Ext(file.name)), "json"):
		return b.readJSON(file)
	case b.options.Shape == "" && !looksLikeMarkdown(start):
		return fmt.Errorf("%s is neither JSON nor Markdown with front matter, a heading or a checklist; "+
			"for issues use `gh issue list --json FIELDS`, and for plain text pass --as task", file.name)
	}
	return b.readMarkdown(file)
}

func (b *Batch) readFolder(ctx context.Context, dir string) error {
	exported := exists(filepath.Join(dir, manifestName))
	if exists(filepath.Join(dir, ".git")) && !exported && b.options.Shape == "" {
		return fmt.Errorf("%s is a repository with no Backlog.md project; name the folder or the files that hold its tasks, "+
			"or pass --as task to import every Markdown file in it", dir)
	}
	paths, err := b.markdownFiles(dir)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return fmt.Errorf("%s holds no Markdown file and no Backlog.md project; to import JSON, name the file", dir)
	}
	return b.eachFile(ctx, slices.DeleteFunc(paths, func(path string) bool { return !b.isNew(path) }), func(file source) error {
		file.inFolder = true
		return b.readMarkdown(file)
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission) // whoever reads it reports that
}

// markdownFiles follows no link in dir: one in a stranger's folder could put a private file on the team's board.
func (b *Batch) markdownFiles(dir string) (paths []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		switch {
		case err != nil:
			return fmt.Errorf("read %s: %w", dir, err)
		case name == ".":
		case entry.IsDir():
			if entry.Name()[0] == '.' || entry.Name() == "node_modules" || isExportedAttachments(path) {
				return fs.SkipDir
			}
		case entry.Name()[0] == '.' || !isMarkdown(name):
		case entry.Type().IsRegular():
			paths = append(paths, path)
		default:
			b.doubts.add("a link is not followed; name its file to import that", path)
		}
		return nil
	})
	slices.SortFunc(paths, naturally)
	return paths, err
}

func (b *Batch) eachFile(ctx context.Context, paths []string, read func(source) error) error {
	for i, path := range paths {
		b.options.Progress(i, len(paths))
		file, err := readFile(path)
		if err == nil && !b.isEmpty(file) {
			err = read(file)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
