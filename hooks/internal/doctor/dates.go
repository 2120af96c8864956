package doctor

import (
	"context"

	"kangentic/hooks/internal/open"
)

// checkDates names the change files that are dated in the future.
func checkDates(ctx context.Context, dir string) []Check {
	const name = "change file"
	rooms, err := open.Load(ctx, open.Options{Dir: dir})
	if err != nil {
		return []Check{broken(name, err.Error())}
	}
	defer rooms.Close()
	findings, err := rooms.Store.Postdated(ctx, rooms.Now())
	if err != nil {
		return []Check{broken(name, err.Error())}
	}
	var checks []Check
	for _, finding := range findings {
		checks = append(checks, warning(name, finding.File+": "+finding.Cause))
	}
	return checks
}
