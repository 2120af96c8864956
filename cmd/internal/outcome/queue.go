package outcome

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks"
)

// QueueLine names the sessions that hold the places which a queued one waits for.
func QueueLine(queue *hooks.Queue) string {
	if len(queue.Holders) == 0 {
		return "it is about to start"
	}
	var names []string
	for _, holder := range queue.Holders {
		names = append(names, holderName(holder))
	}
	return "held by " + strings.Join(names, ", ")
}

func holderName(holder hooks.PlaceHolder) string {
	switch {
	case holder.Task == "":
		return "another session"
	case holder.Project != "":
		return fmt.Sprintf("%s in %s (%s)", holder.Task, filepath.Base(holder.Project), holder.State)
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(holder.ShortID, string(holder.Task)), holder.State)
}

// QueueLimit says which places a session waits for, and how many others come first.
func QueueLimit(queue *hooks.Queue) string {
	text := "its column has " + gitboard.Count(queue.Places, "place")
	if queue.Limit != hooks.ColumnLimit {
		text = "all projects share " + gitboard.Count(queue.Places, "place")
	}
	if queue.Ahead > 0 {
		return fmt.Sprintf("%s, with %s ahead", text, gitboard.Count(queue.Ahead, "queued session"))
	}
	return text
}

// QueueHolders has a line for each session that holds one of those places.
func QueueHolders(queue *hooks.Queue) []string {
	var lines []string
	for _, holder := range queue.Holders {
		switch {
		case holder.Task == "":
			lines = append(lines, holderName(holder))
		case holder.Project != "":
			lines = append(lines, fmt.Sprintf("%s in %s, on branch %s: %s, %s",
				holder.Task, holder.Project, holder.Branch, holder.Agent, holder.State))
		default:
			lines = append(lines, fmt.Sprintf("%s %q: %s, %s",
				cmp.Or(holder.ShortID, string(holder.Task)), gitboard.Excerpt(holder.Title), holder.Agent, holder.State))
		}
	}
	return lines
}
