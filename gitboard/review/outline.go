package review

import (
	"fmt"
	"strconv"
)

// Section is a heading of a report, and what stands under it.
type Section struct {
	Title string
	// Urgent is true of what a reviewer must not miss.
	Urgent bool
	Items  []Item
}

// Item is one sentence, with any sentences or verbatim text that belong to it.
type Item struct {
	Text     string
	Details  []string
	Verbatim string
}

// Sections lays a report out for people. It leaves out a section with nothing in it.
func (r *Report) Sections() []Section {
	var concerns, files, columns, tasks []Item
	for _, concern := range r.Concerns {
		concerns = append(concerns, Item{Text: concern.Summary, Verbatim: concern.Content})
	}
	for _, file := range r.Files {
		files = append(files, Item{Text: file.String()})
	}
	for _, line := range r.Layout {
		columns = append(columns, Item{Text: line})
	}
	for _, task := range r.Tasks {
		item := Item{Text: fmt.Sprint(task.ID, " ", strconv.Quote(task.Title))}
		for _, effect := range task.Effects {
			item.Details = append(item.Details, effect.Text)
		}
		tasks = append(tasks, item)
	}
	all := []Section{
		{Title: "Runs code or widens permissions", Urgent: true, Items: concerns},
		{Title: "Edited, deleted or unreadable files", Urgent: true, Items: files},
		{Title: "Columns and automations", Items: columns},
		{Title: r.taskSummary(), Items: tasks},
	}
	var sections []Section
	for _, section := range all {
		if len(section.Items) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}
