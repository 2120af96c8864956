// Package finishing runs the scripts about the second half of a task: review, checks, updates and landing.
// They are apart from those of cmd/kangentic because `go test` gives each package only ten minutes.
package finishing
