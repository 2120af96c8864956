package detail

import (
	"context"
	"strings"

	"kangentic/adapters/history"
	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

func screenContent(screen string) content {
	return func(*theme.Theme, int) []string {
		return strings.Split(theme.Printable(strings.TrimRight(screen, " \n")), "\n")
	}
}

func readTranscript(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	query := hooks.TranscriptQuery{SessionRef: hooks.SessionRef{Task: string(card.ID)}, Last: maxEntries}
	transcript, err := p.Transcript(ctx, query)
	if err != nil {
		return nil, err
	}
	if len(transcript.Entries) == 0 {
		return remark("Nothing has been said yet."), nil
	}
	return func(t *theme.Theme, width int) []string { return drawTranscript(t, transcript, width) }, nil
}

func drawTranscript(t *theme.Theme, transcript hooks.Transcript, width int) []string {
	var lines []string
	previous := ""
	for _, entry := range transcript.Entries {
		if speaker := speakerOf(entry.Role, transcript.Agent); speaker != previous {
			if len(lines) > 0 {
				lines = append(lines, "")
			}
			lines = append(lines, t.Strong.Styled(speaker))
			previous = speaker
		}
		if entry.Role == history.RoleTool {
			lines = append(lines, t.Dim.Styled(theme.OneLine("  ["+entry.Tool+"] "+entry.Text)))
		} else {
			lines = append(lines, t.Indented("  ", entry.Text, width)...)
		}
	}
	return lines
}

func speakerOf(role history.Role, agent schema.AgentName) string {
	switch role {
	case history.RoleUser:
		return "user"
	case history.RoleError:
		return "error"
	}
	return theme.OneLine(string(agent))
}
