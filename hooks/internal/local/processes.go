package local

import (
	"os"

	"kangentic/gitboard/home"
)

// DevProcess is the name of the background process that runs the layout's devCommand.
const DevProcess = "dev"

// ProcessNames lists, in order, every name that a background process has had in a clone.
func ProcessNames(clone home.Clone) []string {
	entries, _ := os.ReadDir(clone.Processes()) // most clones have none
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
