// Package view holds the data that front ends get: a task, its session and its stage, a workflow, a line of history.
// It also decides how a card stands and why it needs a person, so that all front ends agree. It reads no file.
package view

// OrEmpty keeps a list from being null in JSON.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
