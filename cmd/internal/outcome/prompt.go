package outcome

import (
	"cmp"
	"strings"

	"kangentic/schema"
)

// PromptLine begins with what matters most of a prompt, for a place that may cut it short. It may be long.
func PromptLine(prompt *schema.Prompt) string {
	switch prompt.Kind {
	case schema.PromptCommand:
		return "$ " + strings.ReplaceAll(strings.TrimSpace(prompt.Text), "\n", " ⏎ ")
	case schema.PromptPlan:
		return "Plan: " + cmp.Or(strings.TrimLeft(prompt.Text, "# \n"), "none was written")
	case schema.PromptQuestion:
		return prompt.Text
	}
	return prompt.Tool + " " + cmp.Or(prompt.Subject, prompt.Text)
}

// PromptHeading stands above a prompt's whole text.
func PromptHeading(prompt *schema.Prompt) string {
	switch prompt.Kind {
	case schema.PromptCommand:
		return "Asks to run"
	case schema.PromptPlan:
		return "Asks to carry out this plan"
	case schema.PromptQuestion:
		return "Asks"
	}
	if prompt.Subject == "" {
		return "Asks to use " + prompt.Tool
	}
	return "Asks to use " + prompt.Tool + " on " + prompt.Subject
}

// PromptText is a prompt's whole text, and is never empty.
func PromptText(prompt *schema.Prompt) string { return cmp.Or(prompt.Text, "(no text)") }

// Permitted is "Allowed" or "Denied".
func Permitted(permit schema.Permit) string {
	if permit == schema.PermitAllow {
		return "Allowed"
	}
	return "Denied"
}
