package gitboard

import "kangentic/schema"

// Needs lists what an agent must be permitted in order to make a command's events.
func Needs(events []schema.Event) map[schema.BoardPermission]bool {
	needs := map[schema.BoardPermission]bool{}
	created := map[schema.TaskID]bool{}
	for _, e := range events {
		switch {
		case e.Kind == schema.Created:
			needs[schema.MayCreate] = true
			created[e.Task] = true
		case created[e.Task], needsNoPermission(&e):
			continue
		case e.Kind == schema.Deleted:
			needs[schema.MayDelete] = true
		default:
			needs[schema.MayEdit] = true
		}
	}
	return needs
}

func needsNoPermission(e *schema.Event) bool {
	switch {
	case e.Kind == schema.Commented, e.Kind == schema.Blocked:
		return true
	case e.Kind == schema.Resolved, e.Kind == schema.Reopened:
		return true // on its own task; the room that marks threads asks for more on another
	case e.Undoes != "":
		return true // it takes back what the same author was allowed to do
	case e.Kind == schema.BranchSeen:
		return true // it only says what git shows
	case e.Kind == schema.Branched:
		// The branch only follows the worktree, but choosing a base is an edit.
		return !choosesBase(e)
	}
	return false
}
