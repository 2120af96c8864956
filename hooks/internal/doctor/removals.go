package doctor

import "kangentic/hooks/internal/removals"

// checkRemovals has a warning for each removal that waits for an answer.
func checkRemovals(report removals.Report) []Check {
	const name = "removed files"
	var checks []Check
	for _, notice := range report.Warnings() {
		checks = append(checks, warning(name, notice.Text))
	}
	if report.RemovalsUnknown {
		checks = append(checks, warning(name, report.Doubt().Text))
	}
	return checks
}
