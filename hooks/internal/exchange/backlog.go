package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/schema"
)

// backlogProject is a Backlog.md folder.
type backlogProject struct {
	dir, name, prefix string
	statuses          []string
	milestones        map[string]string
	// wanted holds the absolute paths that were asked for. The rest is read only for its ids.
	wanted map[string]bool
}

// findBacklog returns the project that path is the root of, the folder of or a part of; or nil.
func findBacklog(path string, isDir bool) (*backlogProject, error) {
	if !isDir && !isMarkdown(path) {
		return nil, nil
	}
	if isDir {
		project, err := findBacklogIn(path)
		if err != nil || project != nil {
			return project, err
		}
	}
	return findBacklogAround(path)
}

// findBacklogIn returns the whole project that dir is the root or the folder of; or nil.
func findBacklogIn(dir string) (*backlogProject, error) {
	config, err := readBacklogConfig(filepath.Join(dir, "backlog.config.yml"))
	if err != nil {
		return nil, err
	}
	for _, inside := range []string{config.text("backlogdirectory"), "backlog", ".backlog", "."} {
		if !filepath.IsLocal(inside) {
			continue
		}
		folder := filepath.Join(dir, inside)
		project, err := openBacklog(folder, folder)
		if err != nil || project != nil {
			return project, err
		}
	}
	return nil, nil
}

// findBacklogAround returns the project that path is a part of; or nil.
func findBacklogAround(path string) (*backlogProject, error) {
	// As far up as from archive/tasks/task-1.md.
	for _, up := range []string{"..", "../..", "../../.."} {
		dir := filepath.Join(path, up)
		part, _, _ := strings.Cut(relativeTo(absolute(dir), absolute(path)), "/")
		if !slices.Contains([]string{"tasks", "drafts", "completed", "archive"}, part) {
			continue
		}
		project, err := openBacklog(dir, path)
		if err != nil || project != nil {
			return project, err
		}
	}
	return nil, nil
}

func (p *backlogProject) wants(file string) bool {
	path := absolute(file)
	for !p.wanted[path] && path != filepath.Dir(path) {
		path = filepath.Dir(path)
	}
	return p.wanted[path]
}

// openBacklog returns nil for a folder that is not Backlog.md's. wanted is the part that was asked for.
func openBacklog(dir, wanted string) (*backlogProject, error) {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	if !slices.ContainsFunc([]string{"tasks", "drafts", "completed"}, has) {
		return nil, nil
	}
	if has(manifestName) {
		return nil, nil // one of our own exports
	}
	config, err := findBacklogConfig(dir)
	if err != nil {
		return nil, err
	}
	p := &backlogProject{
		dir:      dir,
		name:     config.text("projectname"),
		prefix:   cmp.Or(config.text("taskprefix"), "task"),
		statuses: config.list("statuses"),
		wanted:   map[string]bool{absolute(wanted): true},
	}
	if p.name == "" && len(p.statuses) == 0 && fold(filepath.Base(absolute(dir))) != "backlog" {
		return nil, nil
	}
	return p, nil
}

// findBacklogConfig prefers, as Backlog.md does, a file at the project's root that is about this folder.
func findBacklogConfig(dir string) (*fields, error) {
	whole := absolute(dir)
	for root := filepath.Dir(whole); root != filepath.Dir(root); root = filepath.Dir(root) {
		config, err := readBacklogConfig(filepath.Join(root, "backlog.config.yml"))
		if err != nil {
			return nil, err
		}
		if config.values == nil {
			continue
		}
		folders := []string{cmp.Or(config.text("backlogdirectory"), "backlog"), ".backlog"}
		if slices.Contains(folders, relativeTo(root, whole)) {
			return config, nil
		}
	}
	return readBacklogConfig(filepath.Join(dir, "config.yml"))
}

func relativeTo(root, path string) string {
	relative, _ := filepath.Rel(root, path) // both are absolute
	return filepath.ToSlash(relative)
}

// readBacklogConfig parses only the keys that matter here, since Backlog.md does not keep the others to
// YAML's rules.
func readBacklogConfig(path string) (*fields, error) {
	file, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return newFields(nil), nil
	}
	if err != nil {
		return nil, err
	}
	var kept strings.Builder
	matters := false
	for line := range strings.Lines(file.text) {
		key, _, _ := strings.Cut(line, ":")
		if !strings.ContainsAny(line[:1], " \t-\n") {
			matters = slices.Contains([]string{"projectname", "statuses", "taskprefix", "backlogdirectory"}, fold(key))
		}
		if !matters {
			line = "\n"
		}
		kept.WriteString(line)
	}
	object, err := parseYAML(kept.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newFields(object), nil
}

// backlogFolders hold a project's tasks, and some say what their status is. Backlog.md gives an archived task's id out
// again, so the archive comes first: it has the older claim to what an earlier import added, and a dependency means
// the later task.
var backlogFolders = []struct{ path, status string }{
	{"archive/drafts", archived},
	{"archive/tasks", archived},
	{"completed", "Done"},
	{"drafts", "Draft"},
	{"tasks", ""},
}

func (r *reader) readBacklog(ctx context.Context, p *backlogProject) error {
	p.milestones = r.readMilestones(p)
	var all scope
	for _, folder := range backlogFolders {
		tasks, err := r.readBacklogFolder(ctx, p, folder.path, folder.status)
		if err != nil {
			return err
		}
		all = append(all, tasks...)
	}
	all.identify()
	byName := map[string]*task{}
	for _, t := range all {
		byName[p.plainID(t.name)] = t
	}
	wanted := slices.DeleteFunc(all, func(t *task) bool { return !p.wants(t.where) })
	if len(wanted) == 0 {
		r.warnings.add("the Backlog.md project has no tasks there", p.dir)
	}
	slices.SortStableFunc(wanted, func(a, b *task) int {
		return cmp.Or(byPlace(a, b), byNaturalOrder(p.plainID(a.name), p.plainID(b.name)))
	})
	r.add(wanted, func(name string) *task { return byName[p.plainID(name)] })
	return nil
}

func (r *reader) readBacklogFolder(ctx context.Context, p *backlogProject, folder, status string) ([]*task, error) {
	dir := filepath.Join(p.dir, filepath.FromSlash(folder))
	if !exists(dir) {
		return nil, nil
	}
	paths, err := r.markdownFiles(dir)
	if err != nil {
		return nil, err
	}
	var tasks []*task
	err = r.eachFile(ctx, paths, func(file source) error {
		t, err := r.readBacklogTask(p, file, status)
		if err != nil {
			return err
		}
		if t != nil {
			tasks = append(tasks, t)
		}
		return nil
	})
	return tasks, err
}

// readMilestones returns their titles by their ids, which are all that a task has.
func (r *reader) readMilestones(p *backlogProject) map[string]string {
	titles := map[string]string{}
	for _, folder := range []string{"archive/milestones", "milestones"} {
		// A milestone that cannot be read keeps its id.
		paths, _ := r.markdownFiles(filepath.Join(p.dir, folder))
		for _, path := range paths {
			file, _ := readFile(path)
			object, _, _ := cutFrontMatter(file.text)
			f := newFields(object)
			titles[f.text("id")] = f.text("title")
		}
	}
	return titles
}

const archived = "Archived"

// readBacklogTask returns nil for another kind of file. folderStatus is what the task's folder says of it, if
// anything.
func (r *reader) readBacklogTask(p *backlogProject, file source, folderStatus string) (*task, error) {
	object, body, err := cutFrontMatter(file.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.name, err)
	}
	if object == nil {
		if fold(file.stem) != "readme" {
			r.warnings.add("a file with no front matter is no Backlog.md task, and is left out", file.name)
		}
		return nil, nil
	}
	if id, _ := object["milestone"].(string); p.milestones[id] != "" {
		object["milestone"] = p.milestones[id]
	}
	t := &task{where: file.name, file: file.stem, lenient: true}
	if err := r.taskReader.readDocument(t, object, body); err != nil {
		return nil, err
	}
	if t.name == "" {
		t.name, _, _ = strings.Cut(file.stem, " - ")
	}
	// The date tells a task from a later one with its id.
	t.key = keyOf("backlog", strings.ToLower(p.name), p.plainID(t.name), t.CreatedAt.Format(time.RFC3339))
	// Promoting or demoting a draft changes its id.
	isDraft := folderStatus == "Draft"
	t.wasImportedAs = func(created *schema.Event) bool {
		wasDraft := created.Role == schema.RoleBacklog
		return created.Written == t.CreatedAt.Format(time.RFC3339) && isDraft != wasDraft
	}
	t.usualStatus = p.usualStatus(t.Column)
	archivedWhenDone := folderStatus == archived && meaningOf(cmp.Or(t.usualStatus, t.Column)) == done
	if !archivedWhenDone {
		t.Column = cmp.Or(folderStatus, t.Column)
	}
	return t, nil
}

// usualStatus goes by the order of the project's statuses, for those in another language.
func (p *backlogProject) usualStatus(status string) string {
	named := func(wanted meaning) bool {
		return slices.ContainsFunc(p.statuses, func(status string) bool { return meaningOf(status) == wanted })
	}
	at := slices.IndexFunc(p.statuses, func(other string) bool { return fold(other) == fold(status) })
	switch {
	case at == 0 && !named(todo):
		return "To Do"
	case at > 0 && at == len(p.statuses)-1 && !named(done):
		return "Done"
	}
	return ""
}

// plainID makes TASK-007.01, task-7.1 and 7.1 the same.
func (p *backlogProject) plainID(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	prefix := strings.TrimRight(name, digits+".")
	numbers := strings.Split(name[len(prefix):], ".")
	for i, number := range numbers {
		numbers[i] = cmp.Or(strings.TrimLeft(number, "0"), "0")
	}
	if prefix == strings.ToLower(p.prefix)+"-" || prefix == "task-" {
		prefix = ""
	}
	return prefix + strings.Join(numbers, ".")
}
