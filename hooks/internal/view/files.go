package view

import (
	"fmt"
	"strings"

	"kangentic/schema"
)

// SomeFiles names the first few of a list of files, on one line.
func SomeFiles(files []string) string { return FirstFiles(files, 3) }

// FirstFiles names up to a number of files, on one line, and counts the rest.
func FirstFiles(files []string, shown int) string {
	list := schema.OneLine(strings.Join(files[:min(len(files), shown)], ", "))
	if len(files) > shown {
		list += fmt.Sprintf(" and %d more", len(files)-shown)
	}
	return list
}
