package outcome

import (
	"cmp"
	"fmt"
	"time"

	"kangentic/gitboard"
	"kangentic/hooks"
)

const unknown = "unknown"

// AttemptRow is an attempt's figures in words. Its cells may hold anyone's text.
type AttemptRow struct {
	ID, Agent, State, Checks, Size, Cost, Tokens, Time string
}

// AttemptHeadings is the row above the attempts.
func AttemptHeadings() AttemptRow {
	return AttemptRow{
		ID: "ID", Agent: "AGENT", State: "STATE", Checks: "CHECKS", Size: "SIZE", Cost: "COST", Tokens: "TOKENS", Time: "TIME",
	}
}

// OfAttempt words an attempt's figures, and says which are unknown.
func OfAttempt(attempt *hooks.ComparedAttempt) AttemptRow {
	row := AttemptRow{
		ID:     attempt.ShortID,
		Agent:  cmp.Or(string(attempt.Agent), unknown),
		State:  string(attempt.State),
		Checks: unknown,
		Size:   unknown,
		Cost:   unknown,
		Tokens: unknown,
		Time:   unknown,
	}
	if attempt.Model != "" {
		row.Agent += ":" + attempt.Model
	}
	if attempt.State == hooks.AttemptOpen && attempt.Session != "" {
		row.State = string(attempt.Session)
	}
	if attempt.Checks != nil {
		row.Checks = string(attempt.Checks.State)
	}
	if size := attempt.Size; size != nil {
		row.Size = fmt.Sprintf("%s +%d -%d", gitboard.Count(size.Files, "file"), size.Added, size.Removed)
		if size.Rescue != "" {
			row.Size += " and a rescue"
		}
	}
	if attempt.CostUSD != nil {
		row.Cost = fmt.Sprintf("$%.2f", *attempt.CostUSD)
	}
	if attempt.Tokens != nil {
		row.Tokens = fmt.Sprint(*attempt.Tokens)
	}
	if attempt.Seconds != nil {
		row.Time = (time.Duration(*attempt.Seconds) * time.Second).String()
	}
	return row
}
