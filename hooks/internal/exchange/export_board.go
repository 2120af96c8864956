package exchange

import (
	"fmt"
	"strings"

	"kangentic/schema"
)

// boardMark keeps an import from taking the page for a checklist.
var boardMark = "<!-- A board, written by " + schema.OpExport.Action().String() + ". -->"

// Markdown returns the board on one page.
func (e *Export) Markdown() string {
	return e.page(func(entry *entry) string { return escape(entry.Title) })
}

func (e *Export) page(title func(*entry) string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "%s\n\n# %s\n", boardMark, escape(e.name))
	for _, section := range e.sections {
		if len(section.entries) > 0 || section.always {
			fmt.Fprintf(&page, "\n## %s (%d)\n", escape(section.name), len(section.entries))
		}
		if len(section.entries) > 0 {
			page.WriteByte('\n')
		}
		for _, entry := range section.entries {
			parts := append([]string{title(entry)}, e.facts(entry)...)
			fmt.Fprintf(&page, "- `%s` %s\n", entry.shortID, strings.Join(parts, " · "))
		}
	}
	return page.String()
}

func (e *Export) facts(entry *entry) []string {
	var facts []string
	if entry.Canceled {
		facts = append(facts, "**cancelled**")
	}
	if entry.BlockedReason != "" {
		facts = append(facts, "**blocked**")
	}
	if entry.Priority != schema.PriorityNone {
		facts = append(facts, "**"+string(entry.Priority)+"**")
	}
	if len(entry.Labels) > 0 {
		facts = append(facts, "*"+labelList(entry.Labels)+"*")
	}
	if entry.Assignee != "" {
		facts = append(facts, "for "+escape(entry.Assignee))
	}
	if after := e.shortIDList(entry.After); after != "" {
		facts = append(facts, "after "+after)
	}
	if workflow := e.byID[entry.Workflow]; workflow != nil {
		facts = append(facts, "in "+escape(workflow.Title))
	}
	if entry.PullRequest != "" {
		facts = append(facts, pullRequestLink(entry.PullRequest))
	}
	return facts
}

func labelList(labels []schema.Label) string {
	var escaped []string
	for _, label := range labels {
		escaped = append(escaped, escape(string(label)))
	}
	return strings.Join(escaped, ", ")
}

// shortIDList leaves out a task that is not in the export.
func (e *Export) shortIDList(ids []schema.TaskID) string {
	var short []string
	for _, id := range ids {
		if other := e.byID[id]; other != nil {
			short = append(short, "`"+other.shortID+"`")
		}
	}
	return strings.Join(short, ", ")
}

func pullRequestLink(pull schema.PullRequest) string {
	address := strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C").Replace(schema.OneLine(pull.URL()))
	if address == "" {
		return "pull request " + pull.Number()
	}
	return fmt.Sprintf("[pull request %s](<%s>)", pull.Number(), address)
}

// escape makes a line of anyone's text inert in Markdown, anywhere but at a line's start.
func escape(text string) string {
	var escaped strings.Builder
	for _, r := range schema.OneLine(text) {
		if strings.ContainsRune("\\`*_[]<>&~|#$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
