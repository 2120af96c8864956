package render

import (
	"fmt"

	"kangentic/schema"
)

// NoChecks says that the board has no checks, and how to add one. proposed may be nil.
func NoChecks(proposed *schema.Check) string {
	const none = "The board has no checks, so work lands untested. "
	if proposed == nil {
		return none + "`kangentic checks add NAME COMMAND` adds one."
	}
	return none + fmt.Sprintf("`kangentic checks add %s '%s'` adds this project's tests.", proposed.Name, proposed.Command)
}

// CheckQuestion asks whether to add the project's own test command as a check.
func CheckQuestion(proposed schema.Check) string {
	return fmt.Sprintf("Must work pass `%s` before it lands?", proposed.Command)
}
