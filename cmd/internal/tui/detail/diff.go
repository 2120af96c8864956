package detail

import (
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

func readDiff(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	if card.Branch == "" {
		return remark("This task has no branch yet."), nil
	}
	patch, untracked, err := p.BranchDiff(ctx, card.Task)
	if err != nil {
		return nil, err
	}
	if patch == "" && len(untracked) == 0 {
		return remark(fmt.Sprintf("%s changes nothing yet.", card.Branch)), nil
	}
	return func(t *theme.Theme, _ int) []string { return drawDiff(t, patch, untracked) }, nil
}

func drawDiff(t *theme.Theme, patch string, untracked []string) []string {
	var lines []string
	for _, name := range untracked {
		lines = append(lines, t.Good.Styled(" "+theme.OneLine(name)+" (untracked)"))
	}
	for line := range strings.Lines(patch) {
		if len(lines) >= maxDiffLines {
			return append(lines[:maxDiffLines], t.Warn.Styled("`git diff` has the rest."))
		}
		text := theme.Printable(strings.TrimRight(line, "\r\n"))
		lines = append(lines, patchStyle(t, line).Styled(text))
	}
	return lines
}

func patchStyle(t *theme.Theme, line string) ansi.Style {
	switch line[0] {
	case '+':
		return t.Good
	case '-':
		return t.Bad
	case '@':
		return t.Accent
	case 'd': // "diff --git"
		return t.Strong
	case 'i': // "index"
		return t.Dim
	}
	return ansi.Style{}
}
