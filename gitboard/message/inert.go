package message

import (
	"regexp"
	"strings"
	"sync"

	"kangentic/schema"
)

// A command is something in a commit message that a forge, a CI service or a release tool acts on.
// Its sign gives way to one that looks alike, so that people still read the same words.
type command struct {
	pattern         *regexp.Regexp
	sign, lookAlike string
}

const (
	wideColon         = "\uff1a"
	nonBreakingHyphen = "\u2011"
)

// It is the reference that is defused and not the keyword before it, since each forge has its own keywords.
// The patterns are compiled at first use, so that a command which only reads starts sooner.
var commands = sync.OnceValue(func() []command {
	return []command{
		{regexp.MustCompile(`#[\pL\pN]`), "#", "\uff03"}, // #41, owner/repo#1, Jira's #close
		{regexp.MustCompile(`!\d`), "!", "\uff01"},       // a merge request
		{regexp.MustCompile(`@[\pL\pN_]`), "@", "\uff20"},
		{regexp.MustCompile(`://`), ":", wideColon},
		{regexp.MustCompile(`(?i)(issues?|pulls?|merge_requests|work_items)/\w`), "/", "\u2215"},
		{regexp.MustCompile(`(?i)g[hl]-\d`), "-", nonBreakingHyphen},
		// Jira's and Linear's keys stay unless a keyword comes first, since a team's hook may ask for one.
		{regexp.MustCompile(`(?i)\b(clos|fix|resolv|implement|complet)\w*:? .*\w-\d+`), "-", nonBreakingHyphen},
		{regexp.MustCompile(`\[`), "[", "("}, // [skip ci], and whatever else a CI service looks for
		{regexp.MustCompile(`\]`), "]", ")"},
		{regexp.MustCompile(`(?i)no_ci`), "_", " "},
		{regexp.MustCompile(`(?i)(-by|-checks|change-id|release-as|kangentic-\w+|breaking[ -]changes?) ?:`), ":", wideColon},
	}
})

// Inert returns anyone's text as one line that closes no issue, mentions nobody, steers no CI and forges no trailer.
func Inert(text string) string {
	text = strings.Join(strings.Fields(schema.OneLine(text)), " ")
	for _, c := range commands() {
		text = c.pattern.ReplaceAllStringFunc(text, func(match string) string {
			return strings.ReplaceAll(match, c.sign, c.lookAlike)
		})
	}
	return text
}
