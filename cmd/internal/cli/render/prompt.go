package render

import (
	"fmt"
	"strings"

	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
	"kangentic/schema"
)

// PromptExcerpt is the start of what an agent asks, on one line.
func PromptExcerpt(prompt *schema.Prompt) string {
	const maxRunes = 200
	line := []rune(strings.Join(strings.Fields(outcome.PromptLine(prompt)), " "))
	if len(line) > maxRunes {
		return string(line[:maxRunes]) + "…"
	}
	return string(line)
}

// howToAnswer takes a task whose agent waits.
func howToAnswer(task hooks.Task) string {
	if prompt := task.Session.Prompt; prompt != nil && prompt.Answerable {
		return fmt.Sprintf("`kangentic answer %s allow --prompt %s` allows it once, and `deny` refuses", task.ShortID, prompt.ID)
	}
	return fmt.Sprintf("`kangentic attach %s` opens its terminal", task.ShortID)
}

func (p detailPage) promptSection(task hooks.Task) {
	if prompt := task.OpenPrompt(); prompt != nil {
		p.section(outcome.PromptHeading(prompt), outcome.PromptText(prompt))
		p.env.Linef("%s.", howToAnswer(task))
	}
}
