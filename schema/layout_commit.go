package schema

import (
	"regexp"
	"strings"
)

// SummaryVariable is what a commit does, in commitMessage. SummaryPlace is how that is written there.
const (
	SummaryVariable Variable = "summary"
	SummaryPlace             = "{{" + string(SummaryVariable) + "}}"
)

var placeholder = regexp.MustCompile(`\{\{.*?\}\}`)

func readCommitMessage(team *layoutObject) string {
	template := strings.TrimSpace(team.text("commitMessage"))
	if strings.ContainsRune(template, 0) {
		team.warnOfKey("commitMessage", SeverityError, "commitMessage holds a zero byte, which git does not take; ignored")
		return ""
	}
	for _, place := range placeholder.FindAllString(template, -1) {
		if place != SummaryPlace {
			team.warnOfKey("commitMessage", SeverityWarning,
				"commitMessage knows only %s, so %s stays as it is", SummaryPlace, place)
		}
	}
	return template
}
