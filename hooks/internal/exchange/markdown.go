package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// readMarkdown reads a file that is one task, or a checklist of them.
func (b *Batch) readMarkdown(file source) error {
	object, body, err := cutFrontMatter(file.text)
	if err != nil {
		return fmt.Errorf("%s: %w", file.name, err)
	}
	isBoard := strings.HasPrefix(strings.TrimSpace(body), boardMark)
	switch {
	case isBoard && file.inFolder:
		return nil
	case isBoard:
		return fmt.Errorf("%s is a board for reading, and lacks most of each task; import what `kangentic export` or `export --dir` writes", file.name)
	case file.inFolder && object == nil && slices.Contains([]string{"readme", "index"}, fold(file.stem)):
		b.doubts.add("a folder's README or index is not taken for a task; name the file to import it", file.name)
		return nil
	case b.shapeOf(file, object, body) == Checklist:
		return b.readChecklist(file, body)
	}
	t := &task{where: file.name, file: file.stem}
	b.markdown = append(b.markdown, t)
	return b.readDocument(t, object, body)
}

// shapeOf tells a list of tasks from one task that has steps, and says so where that is a guess.
func (b *Batch) shapeOf(file source, object map[string]any, body string) Shape {
	if b.options.Shape != "" {
		return b.options.Shape
	}
	f := newFields(object)
	if slices.ContainsFunc([]string{"id", "status", "column", "state", "priority", "assignee", "labels"}, f.has) {
		return OneTask
	}
	title, rest := cutTitle(body)
	namedAsList := slices.ContainsFunc([]string{file.stem, title, f.text("title")}, func(name string) bool {
		return slices.Contains([]string{"todo", "todos", "todolist", "tasks", "tasklist", "checklist", "backlog", "roadmap", "kanban"}, fold(name))
	})
	var items, boxes int
	hasProse := false
	hasCriteria := false
	for _, line := range outline(rest) {
		switch {
		case line.isItem:
			items++
			if line.box != "" {
				boxes++
			}
		case line.level > 0:
			hasCriteria = hasCriteria || slices.Contains([]string{"description", "acceptancecriteria", "definitionofdone"}, fold(line.text))
		case items == 0 && !line.isBlank():
			hasProse = true
		}
	}
	switch {
	case namedAsList && items > 0:
		return Checklist
	case boxes == 0 || hasCriteria:
		return OneTask
	case hasProse || file.inFolder || object != nil:
		b.doubts.add("a file with checkboxes is read as one task (--as checklist makes a task of each)", file.name)
		return OneTask
	case title != "":
		b.doubts.add("each checkbox is read as a task (--as task makes one of the whole file)", file.name)
	}
	return Checklist
}

// readDocument fills a task from a file's front matter and text.
func (b *Batch) readDocument(t *task, object map[string]any, body string) error {
	err := b.readFields(t, newFields(object))
	if err == nil {
		err = b.readBody(t, body)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", t.where, err)
	}
	return nil
}

func (b *Batch) readBody(t *task, body string) (err error) {
	if at := strings.LastIndex(body, "\n"+endMark); at >= 0 {
		return b.readExportedBody(t, body[:at], body[at+1+len(endMark):])
	}
	if heading, rest := cutTitle(body); heading != "" && (t.Title == "" || plainTitle(heading) == plainTitle(t.Title)) {
		t.Title = cmp.Or(t.Title, heading)
		body = rest
	}
	t.Title = cmp.Or(t.Title, titleFromName(t.file))
	if t.Title == "" {
		return errors.New("the task has no title; start the text with a `# Title` line")
	}
	if t.lenient || strings.Contains(body, ":BEGIN -->") {
		body, err = t.readBacklogSections(body)
	}
	t.Description = trimBlankLines(t.Description + "\n\n" + trimBlankLines(body))
	return err
}

// cutTitle takes off a heading that comes first. A lower one counts only if no other is as high.
func cutTitle(body string) (title, rest string) {
	lines := outline(body)
	first := slices.IndexFunc(lines, func(l line) bool { return !l.isBlank() })
	if first < 0 || lines[first].level == 0 {
		return "", body
	}
	heading := lines[first]
	if heading.level > 1 && (fold(heading.text) == "description" ||
		slices.ContainsFunc(lines[first+1:], func(l line) bool { return l.level > 0 && l.level <= heading.level })) {
		return "", body
	}
	var kept strings.Builder
	for _, line := range slices.Delete(lines, first, first+1) {
		kept.WriteString(line.raw + "\n")
	}
	return heading.text, kept.String()
}

func titleFromName(stem string) string {
	if _, title, numbered := strings.Cut(stem, " - "); numbered && strings.ContainsAny(stem[:len(stem)-len(title)], digits) {
		stem = title
	}
	if strings.Contains(stem, " ") {
		return stem
	}
	return strings.TrimSpace(strings.NewReplacer("-", " ", "_", " ").Replace(stem))
}

// trimBlankLines keeps the first line's indentation, which may make it code.
func trimBlankLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	lead := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	return text[strings.LastIndexByte(lead, '\n')+1:]
}
