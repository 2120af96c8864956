package render

import (
	"fmt"
	"strconv"
	"strings"

	"kangentic/cmd/internal/cli/env"
	"kangentic/hooks"
	"kangentic/schema"
)

// Thread prints a thread with its quoted code.
func Thread(e *env.Env, thread hooks.Thread) {
	paint := NewPainter(e)
	marks := strings.Join(thread.Marks(), ", ")
	fmt.Fprintf(e.Out, "%s %s  %s\n", paint.Color(Cyan, schema.OneLine(thread.ShortID)),
		paint.Bold(schema.OneLine(thread.Label())), paint.Faint(marks))
	discussion(e, thread.FirstQuotedLine(), thread.Quote, thread.Comments)
	if by := thread.Resolution; by != nil {
		fmt.Fprintf(e.Out, "  %s\n", paint.Faint("Resolved by "+schema.OneLine(by.By)+", "+Time(by.At)))
	}
}

// discussion prints quoted lines, numbered from first, and the comments on them.
func discussion(e *env.Env, first int, quote []string, comments []hooks.ThreadComment) {
	paint := NewPainter(e)
	width := len(strconv.Itoa(first + len(quote) - 1))
	for i, line := range quote {
		fmt.Fprintf(e.Out, "  %s %s\n", paint.Faint(fmt.Sprintf("%*d |", width, first+i)), schema.Printable(line))
	}
	for _, comment := range comments {
		fmt.Fprintf(e.Out, "  %s\n", paint.Faint(schema.OneLine(comment.Author)+", "+Time(comment.At)))
		e.Block("    ", comment.Text)
	}
}

// Threads prints the open threads, and then the resolved ones.
func Threads(e *env.Env, threads []hooks.Thread) {
	for i, thread := range hooks.OpenThreadsFirst(threads) {
		if i > 0 {
			fmt.Fprintln(e.Out)
		}
		Thread(e, thread)
	}
}

// threadsField counts a task's threads. It is empty if there are none.
func threadsField(task hooks.Detail) string {
	if len(task.Threads) == 0 {
		return ""
	}
	return hooks.CountThreads(task.Threads)
}
