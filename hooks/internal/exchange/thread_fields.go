package exchange

import "kangentic/schema"

// readInThread reads what ties a comment to a thread. Another tool's `thread` means nothing without our `anchor`.
func readInThread(f *fields) schema.InThread {
	var part schema.InThread
	_, thread := f.take("thread")
	if id, isText := thread.(string); isText {
		part.Thread = schema.EventID(id)
	}
	key, anchor := f.take("anchor")
	if _, isObject := anchor.(map[string]any); !isObject {
		return part
	}
	f.within(key, anchor, "", func(inner *fields) { part.Anchor = readAnchor(inner) })
	if key, resolved := f.take("resolved"); resolved != nil {
		f.within(key, resolved, "by", func(inner *fields) {
			part.Resolved = &schema.Resolution{By: inner.text("by"), At: inner.time("at")}
		})
	}
	return part
}

func readAnchor(f *fields) *schema.Anchor {
	line := func(key string) int {
		if number := f.number(key); number != nil {
			return int(*number)
		}
		return 0
	}
	anchor := &schema.Anchor{Commit: schema.CommitID(f.text("commit")), Around: f.text("around")}
	// A quote of blank lines counts as no value.
	anchor.Quote, _ = f.values[f.unread["quote"]].(string)
	anchor.Span = schema.Span{
		Path: f.prose("path"), Line: line("line"), EndLine: line("endline"), Side: schema.Side(f.text("side")),
	}
	if !anchor.Valid() {
		f.failf("it does not hold a path, lines, a side and a quote that fit together; export the task again")
	}
	return anchor
}

// threadRemark ends the heading of an exported comment. It is empty for an ordinary one.
func threadRemark(part schema.InThread) string {
	switch {
	case part.Anchor != nil && part.Resolved != nil:
		return ", on " + escape(schema.OneLine(part.Anchor.Label())) + " (resolved)"
	case part.Anchor != nil:
		return ", on " + escape(schema.OneLine(part.Anchor.Label()))
	case part.Thread != "":
		return ", in reply"
	}
	return ""
}
