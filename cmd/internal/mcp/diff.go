package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/cmd/internal/difftext"
	"kangentic/gitboard/repo"
	"kangentic/hooks"
	"kangentic/schema"
)

// These keep a page well within what agents accept as a tool's result.
const (
	diffPageLines = 600
	diffPageBytes = 32 << 10
	diffLineBytes = 2000
)

func diffTools() []tool {
	return []tool{
		define("kangentic_get_diff", reads,
			"Read a task's change against its base, uncommitted files included: the list of files, then their numbered lines. "+
				"Pass nextOffset as offset until it is null. path gives one file, even a generated one.", getDiff),
	}
}

type diffPage struct {
	Task    schema.TaskID `json:"taskId"`
	Summary string        `json:"summary"`
	// Version changes with the files, so that a reader can tell that two pages do not belong together.
	Version    repo.Hash `json:"version,omitempty"`
	LeftOut    []string  `json:"leftOut,omitempty"`
	Text       string    `json:"text"`
	Offset     int       `json:"offset"`
	NextOffset *int      `json:"nextOffset"`
	Total      int       `json:"total"`
}

// diffRow is a line of the text, with the heading of the file that it is in.
type diffRow struct{ text, heading string }

func getDiff(c *call, in struct {
	ownTask
	Path        string `json:"path,omitempty"`
	SinceReview bool   `json:"sinceReview,omitempty" jsonschema:"only what changed since the person's last review"`
	Offset      int    `json:"offset,omitempty"`
}) (diffPage, error) {
	name, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return diffPage{}, err
	}
	diff, err := c.Project.Diffs().Read(c.Ctx, name, hooks.DiffRequest{SinceReview: in.SinceReview})
	if err != nil {
		return diffPage{}, err
	}
	page := diffPage{Task: diff.Task, Version: diff.Span.To, LeftOut: api.Map(diff.Gaps, difftext.Gap), Offset: in.Offset}
	page.Summary = difftext.Size(diff) + ", " + difftext.Scope(diff)
	if len(diff.Files) == 0 {
		page.Summary = difftext.Empty(diff)
	}
	if in.Path != "" {
		if err := diff.KeepOnly(in.Path); err != nil {
			return diffPage{}, err
		}
	}
	page.fill(diffRows(diff, in.Path != ""))
	return page, nil
}

func (p *diffPage) fill(rows []diffRow) {
	p.Total = len(rows)
	first := min(max(p.Offset, 0), len(rows))
	var text strings.Builder
	for i, row := range rows[first:] {
		if i == diffPageLines || text.Len() >= diffPageBytes {
			p.NextOffset = new(first + i)
			break
		}
		if i == 0 && row.heading != "" {
			text.WriteString(row.heading + " (continued)\n")
		}
		text.WriteString(row.text + "\n")
	}
	p.Text = text.String()
}

// diffRows gives a removed line its old number, and any other its new one.
func diffRows(diff *hooks.TaskDiff, withGenerated bool) []diffRow {
	var list, body []diffRow
	for i := range diff.Files {
		file := &diff.Files[i]
		file.Viewed = false // that is the person's mark, and says nothing to an agent
		name := schema.OneLine(difftext.Name(file))
		entry := fmt.Sprintf("%s +%d -%d %s", difftext.Letter(file), file.Added, file.Removed, name)
		if notes := difftext.Notes(file); len(notes) > 0 {
			entry += " (" + strings.Join(notes, ", ") + ")"
		}
		list = append(list, diffRow{text: entry})
		if len(file.Hunks) == 0 || file.Generated && !withGenerated {
			continue
		}
		heading := "=== " + schema.OneLine(file.Path)
		body = append(body, diffRow{text: heading})
		for _, hunk := range file.Hunks {
			body = append(body, diffRow{text: strings.TrimSpace("@@ " + hunk.Heading), heading: heading})
			for _, line := range hunk.Lines {
				body = append(body, diffRow{text: numberedLine(line), heading: heading})
			}
		}
	}
	return append(list, body...)
}

func numberedLine(line hooks.DiffLine) string {
	text := line.Text
	if len(text) > diffLineBytes {
		text = fmt.Sprintf("%s [and %d more bytes]", strings.ToValidUTF8(text[:diffLineBytes], ""), len(text)-diffLineBytes)
	}
	if line.NoNewline {
		text += " [no newline at the end of the file]"
	}
	return fmt.Sprintf("%s%d| %s", line.Kind.Sign(), cmp.Or(line.New, line.Old), text)
}
