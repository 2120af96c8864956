package detail

import (
	"context"
	"slices"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
)

// OpenChecks shows the tab with the results of the checks.
func (p *Pane) OpenChecks() {
	p.open = true
	p.tab = checksTab
}

func readChecks(ctx context.Context, p *hooks.Project, card *hooks.Card) (content, error) {
	last, err := p.Verifier().Last(ctx, string(card.ID))
	if err != nil {
		return nil, err
	}
	return func(t *theme.Theme, width int) []string { return drawChecks(t, last.Checks, width) }, nil
}

// drawChecks lists every result first, and then the output, that of the failures first.
func drawChecks(t *theme.Theme, checks hooks.Checks, width int) []string {
	lines := theme.StyleAll(t.Strong, t.Wrap(string(checks.State)+": "+checks.Detail, width))
	if checks.Is(hooks.ChecksUnchecked) || checks.Is(hooks.ChecksStale) {
		lines = append(lines, t.Dim.Styled("V runs them."))
	}
	if len(checks.Results) == 0 {
		return lines
	}
	lines = append(lines, "", t.Dim.Styled("The run of "+theme.When(checks.At)))
	for _, result := range checks.Results {
		text := result.Line() + " (" + result.Duration().String() + ")"
		if result.Passed() {
			lines = append(lines, theme.StyleAll(t.Good, t.Wrap("✓ "+text, width))...)
		} else {
			lines = append(lines, theme.StyleAll(t.Bad, t.Wrap("✗ "+text, width))...)
		}
	}
	passes := slices.DeleteFunc(slices.Clone(checks.Results), func(r hooks.CheckResult) bool { return !r.Passed() })
	for _, result := range slices.Concat(checks.Results.Failures(), passes) {
		lines = append(lines, "")
		lines = append(lines, theme.StyleAll(t.Accent, t.Wrap("$ "+result.Command, width))...)
		lines = append(lines, t.Wrap(result.Tail(maxEntries), width)...)
	}
	return lines
}
