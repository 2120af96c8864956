package detail

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

func readComments(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	task, err := p.Show(ctx, string(card.ID))
	if err != nil {
		return nil, err
	}
	if len(task.Comments) == 0 {
		return remark("No comments yet. Press c to write one."), nil
	}
	return func(t *theme.Theme, width int) []string {
		var lines []string
		add := func(paragraph ...string) {
			if len(lines) > 0 {
				lines = append(lines, "")
			}
			lines = append(lines, paragraph...)
		}
		for _, comment := range task.Comments {
			if comment.Thread == "" {
				add(append([]string{byline(t, comment.Author, comment.At)}, t.Indented("  ", comment.Text, width)...)...)
			}
		}
		if len(task.Threads) > 0 {
			add(t.Dim.Styled("Threads: " + hooks.CountThreads(task.Threads)))
		}
		for _, thread := range hooks.OpenThreadsFirst(task.Threads) {
			add(threadLines(t, thread, width)...)
		}
		return lines
	}, nil
}

func byline(t *theme.Theme, author string, at time.Time) string {
	return t.Strong.Styled(theme.OneLine(author)) + "  " + t.Dim.Styled(theme.When(at))
}

func threadLines(t *theme.Theme, thread hooks.Thread, width int) []string {
	marks := t.Dim.Styled(strings.Join(thread.Marks(), ", "))
	lines := []string{t.Strong.Styled(theme.OneLine(thread.Label())) + "  " + marks}
	first := thread.FirstQuotedLine()
	digits := len(strconv.Itoa(first + len(thread.Quote) - 1))
	for i, code := range thread.Quote {
		number := t.Dim.Styled(fmt.Sprintf("  %*d | ", digits, first+i))
		lines = append(lines, t.Indented(number, code, width)...)
	}
	for _, comment := range thread.Comments {
		lines = append(lines, "  "+byline(t, comment.Author, comment.At))
		lines = append(lines, t.Indented("    ", comment.Text, width)...)
	}
	if resolution := thread.Resolution; resolution != nil {
		lines = append(lines, t.Dim.Styled("  Resolved by "+theme.OneLine(resolution.By)+"  "+theme.When(resolution.At)))
	}
	return lines
}
