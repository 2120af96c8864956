package history

import (
	"strconv"
	"strings"
	"time"

	"kangentic/schema"
)

// aider reads Aider's Markdown log. The user's lines are headings and Aider's own are quotations; both
// end in two spaces, which tells them from the same marks in a reply. A message is whole once another begins.
type aider struct {
	role    Role
	pending []byte
}

func (a *aider) decode(data []byte, r *recorder) {
	line := strings.TrimRight(string(data), "\r\n")
	if started, found := strings.CutPrefix(line, "# aider chat started at "); found {
		a.flush(r)
		if at, err := time.ParseInLocation(time.DateTime, started, time.Local); err == nil {
			r.now = at.UTC()
		}
		return
	}
	body, isMarked := strings.CutSuffix(line, "  ")
	if text, isHeading := strings.CutPrefix(body, "#### "); isHeading && isMarked {
		a.gather(RoleUser, text, r)
		return
	}
	note, isQuoted := strings.CutPrefix(body, "> ")
	// A long report of usage takes two lines: the first lacks the two spaces, and the second the quotation mark.
	opensUsage := isQuoted && strings.HasPrefix(note, "Tokens: ")
	closesUsage := isMarked && strings.HasPrefix(note, "Cost: $")
	isNote := isQuoted && isMarked
	if isNote || opensUsage || closesUsage {
		a.flush(r)
		aiderNote(note, r)
		return
	}
	a.gather(RoleAssistant, line, r)
}

func (a *aider) gather(role Role, line string, r *recorder) {
	if role != a.role {
		a.flush(r)
	}
	a.role = role
	if len(a.pending)+len(line) < maxLineBytes {
		a.pending = append(a.pending, line...)
		a.pending = append(a.pending, '\n')
	}
}

func (a *aider) flush(r *recorder) {
	if a.role == RoleUser {
		r.prompt(string(a.pending))
	} else {
		r.assistant(string(a.pending))
	}
	*a = aider{}
}

func aiderNote(note string, r *recorder) {
	if file, found := strings.CutPrefix(note, "Applied edit to "); found {
		r.call("", "edit", []byte(file))
	}
	label, rest, _ := strings.Cut(note, ": ")
	switch label {
	case "Model", "Main model":
		name, _, _ := strings.Cut(rest, " ")
		r.model(name)
	case "Tokens", "Cost":
		r.reply("", aiderUsage(rest))
	}
}

// aiderUsage reads "12k sent, 8.3k cache hit, 410 received. Cost: $0.05 message, $0.12 session."
func aiderUsage(report string) schema.Usage {
	amounts := map[string]float64{}
	toFloatSyntax := strings.NewReplacer("$", "", ",", "", "k", "e3")
	for item := range strings.SplitSeq(strings.Replace(report, ". Cost: ", ", ", 1), ", ") {
		number, name, _ := strings.Cut(strings.TrimSuffix(item, "."), " ")
		amounts[name], _ = strconv.ParseFloat(toFloatSyntax.Replace(number), 64)
	}
	sent := int64(amounts["sent"])
	cached := int64(amounts["cache hit"])
	if sent >= cached { // whether it includes them depends on the provider
		sent -= cached
	}
	return schema.Usage{
		InputTokens:  sent,
		CachedTokens: cached,
		OutputTokens: int64(amounts["received"]),
		CostUSD:      amounts["message"],
	}
}
