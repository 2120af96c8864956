package doctor

import (
	"fmt"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// largeStateBytes is well above what a board of ten thousand tasks needs.
const largeStateBytes = 100 << 20

// checkStateSize says nothing of a state folder of the usual size.
func checkStateSize(clone home.Clone) []Check {
	bytes := private.Size(clone.Dir())
	if bytes < largeStateBytes {
		return nil
	}
	detail := fmt.Sprintf("%s holds %d MiB; %s shows what finished tasks left there",
		clone.Dir(), bytes>>20, schema.OpClean.Action().With("dry-run", ""))
	return []Check{warning("state folder", detail)}
}
