package feedback

import (
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// mostQuoted is enough to know the lines by. The agent has the file.
const mostQuoted = 40

// batch is the message that gives an agent some threads.
func batch(task schema.TaskID, threads []view.Thread) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Your work has been reviewed. Please deal with %s.\n", gitboard.Count(len(threads), "thread"))
	for _, thread := range threads {
		writeThread(&text, thread)
	}
	resolve := schema.OpReview.On(task).With("resolve", "ID").With("message", "TEXT")
	reply := schema.OpComment.On(task, "TEXT").With("reply", "ID")
	fmt.Fprintf(&text, "\nWhen you have dealt with a thread, resolve it with the tool kangentic_resolve_thread, "+
		"and say in its content what you did. If you disagree or have a question, answer with kangentic_reply_to_thread "+
		"and leave the thread open. Without those tools, run %s or %s.", resolve, reply)
	return schema.Printable(text.String())
}

func writeThread(text *strings.Builder, thread view.Thread) {
	fmt.Fprintf(text, "\nThread %s at %s%s\n", schema.OneLine(thread.ShortID), schema.OneLine(thread.Label()), remark(thread))
	for i, line := range thread.Quote[:min(len(thread.Quote), mostQuoted)] {
		fmt.Fprintf(text, "  %d | %s\n", thread.FirstQuotedLine()+i, line)
	}
	if more := len(thread.Quote) - mostQuoted; more > 0 {
		fmt.Fprintf(text, "  (and %s)\n", gitboard.Count(more, "more line"))
	}
	for _, comment := range thread.Comments {
		earlier := ""
		if !slices.Contains(thread.News, comment.ID) {
			earlier = " earlier"
		}
		author := schema.OneLine(schema.Person(comment.Author).Name())
		fmt.Fprintf(text, "  %s wrote%s:\n", author, earlier)
		for line := range strings.SplitSeq(comment.Text, "\n") {
			fmt.Fprintf(text, "    %s\n", line)
		}
	}
	if thread.WasReopened() {
		text.WriteString("  It was resolved, and has been reopened.\n")
	}
}

func remark(thread view.Thread) string {
	switch {
	case thread.Outdated:
		return ", whose lines have changed since. They were:"
	case thread.Unplaced:
		return ", in a copy of the work that this clone lacks:"
	case thread.Side == schema.OldSide:
		return ", in the code as it was before your work:"
	}
	return ":"
}
