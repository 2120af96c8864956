package sharecmd

import (
	"fmt"
	"strconv"
	"strings"

	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/difftext"
	"kangentic/hooks"
	"kangentic/schema"
)

// drawStat has a line for each file, with the numbers first, so that no long name pushes them out of line.
func drawStat(paint render.Painter, diff *hooks.TaskDiff) string {
	addedWidth := len(strconv.Itoa(diff.Added)) + 1
	removedWidth := len(strconv.Itoa(diff.Removed)) + 1
	var text strings.Builder
	for i := range diff.Files {
		file := &diff.Files[i]
		added := paint.Color(render.Green, fmt.Sprintf("%+*d", addedWidth, file.Added))
		removed := paint.Color(render.Red, fmt.Sprintf("%*s", removedWidth, "-"+strconv.Itoa(file.Removed)))
		fmt.Fprintf(&text, "%s %s %s  %s", difftext.Letter(file), added, removed, schema.OneLine(difftext.Name(file)))
		if notes := difftext.Notes(file); len(notes) > 0 {
			text.WriteString(paint.Faint("  (" + strings.Join(notes, ", ") + ")"))
		}
		text.WriteString("\n")
	}
	return text.String() + schema.OneLine(difftext.Size(diff)+", "+difftext.Scope(diff)) + "\n"
}

// drawPatch keeps git's form, which pagers such as delta read, but lets no control character through.
func drawPatch(paint render.Painter, diff *hooks.TaskDiff) string {
	colors := map[string]string{"+": render.Green, "-": render.Red}
	var text strings.Builder
	for i := range diff.Files {
		file := &diff.Files[i]
		for _, line := range patchHeader(file) {
			text.WriteString(paint.Bold(schema.OneLine(line)) + "\n")
		}
		for _, hunk := range file.Hunks {
			heading := paint.Color(render.Cyan, hunk.Range()) + " " + schema.OneLine(hunk.Heading)
			text.WriteString(strings.TrimSpace(heading) + "\n")
			for _, line := range hunk.Lines {
				sign := line.Kind.Sign()
				text.WriteString(paint.Color(colors[sign], sign+schema.Printable(line.Text)) + "\n")
				if line.NoNewline {
					text.WriteString("\\ No newline at end of file\n")
				}
			}
		}
	}
	return text.String()
}

func patchHeader(file *hooks.DiffFile) []string {
	before := "a/" + file.Path
	if file.OldPath != "" {
		before = "a/" + file.OldPath
	}
	after := "b/" + file.Path
	lines := []string{"diff --git " + before + " " + after}
	switch {
	case file.Status == hooks.FileAdded:
		lines = append(lines, "new file mode "+string(file.Mode))
		before = "/dev/null"
	case file.Status == hooks.FileDeleted:
		lines = append(lines, "deleted file mode "+string(file.OldMode))
		after = "/dev/null"
	case file.OldMode != file.Mode:
		lines = append(lines, "old mode "+string(file.OldMode), "new mode "+string(file.Mode))
	}
	if file.OldPath != "" {
		lines = append(lines, "rename from "+file.OldPath, "rename to "+file.Path)
	}
	switch {
	case file.Binary:
		return append(lines, "Binary files "+before+" and "+after+" differ")
	case len(file.Hunks) > 0:
		return append(lines, "--- "+before, "+++ "+after)
	}
	return lines
}
