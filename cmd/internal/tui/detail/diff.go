package detail

import (
	"context"
	"fmt"
	"strings"

	"kangentic/cmd/internal/difftext"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// readDiff lists every file. Their lines are for the full-screen diff.
func readDiff(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	diff, err := p.Diffs().Read(ctx, string(card.ID), hooks.DiffRequest{})
	if err != nil {
		return nil, err
	}
	diff.DropLines()
	return func(t *theme.Theme, width int) []string { return drawFiles(t, diff, width) }, nil
}

func drawFiles(t *theme.Theme, diff *hooks.TaskDiff, width int) []string {
	lines := theme.StyleAll(t.Dim, t.Wrap(difftext.Empty(diff), width))
	if len(diff.Files) > 0 {
		lines = t.Wrap(difftext.Size(diff)+", "+difftext.Scope(diff)+".", width)
		lines = append(lines, t.Strong.Styled("D")+t.Dim.Styled(" shows the lines, and takes comments."), "")
	}
	for i := range diff.Files {
		file := &diff.Files[i]
		counts := " " + t.Good.Styled(fmt.Sprintf("+%d", file.Added)) + " " + t.Bad.Styled(fmt.Sprintf("-%d", file.Removed))
		name := theme.OneLine(difftext.Name(file))
		if notes := difftext.Notes(file); len(notes) > 0 {
			name += " (" + strings.Join(notes, ", ") + ")"
		}
		entry := t.Indented(difftext.Letter(file)+" ", name, width-t.Width(counts))
		entry[0] = t.Spread(entry[0], counts, width)
		lines = append(lines, entry...)
	}
	for _, gap := range diff.Gaps {
		lines = append(lines, theme.StyleAll(t.Warn, t.Wrap(difftext.Gap(gap), width))...)
	}
	return lines
}
