package detail

import (
	"context"

	"kangentic/cmd/internal/tui/theme"
	"kangentic/hooks"
	"kangentic/schema"
)

// maxEntries bounds what is drawn again at each change. The commands of the CLI have it all.
const maxEntries = 300

type tab int

const (
	aboutTab tab = iota
	commentsTab
	historyTab
	screenTab
	transcriptTab
	diffTab
	checksTab
	tabCount
)

var tabNames = [tabCount]string{"About", "Comments", "History", "Screen", "Transcript", "Diff", "Checks"}

func (t tab) growsAtEnd() bool { return t != aboutTab && t != diffTab && t != checksTab }

// content draws what a tab has loaded, at a width.
type content func(t *theme.Theme, width int) []string

func remark(text string) content {
	return func(t *theme.Theme, width int) []string { return theme.StyleAll(t.Dim, t.Wrap(text, width)) }
}

// loadTab calls show with a tab's content: once, or for an agent's screen at each change.
func loadTab(ctx context.Context, dir string, card *hooks.Card, which tab, show func(content)) error {
	ignore := func(schema.Notice) {} // the banners have the warnings
	p, err := hooks.Open(ctx, hooks.Options{Dir: dir, OnNotice: ignore})
	if err != nil {
		return err
	}
	defer p.Close()

	if card.Needs(hooks.AttentionReply) {
		p.Attend().NoteLook(card.ID)
	}
	needsSession := which == screenTab || which == transcriptTab
	if needsSession && card.Session == nil {
		show(remark("No agent has worked on this task in this clone."))
		return nil
	}
	if which == screenTab {
		return p.Mirror(ctx, string(card.ID), func(screen string) { show(screenContent(screen)) })
	}
	loaded, err := readTab(ctx, p, card, which)
	if err != nil {
		return err
	}
	show(loaded)
	return nil
}

func readTab(ctx context.Context, p *hooks.Project, card *hooks.Card, which tab) (content, error) {
	switch which {
	case commentsTab:
		return readComments(ctx, p, card)
	case historyTab:
		return readHistory(ctx, p, card)
	case transcriptTab:
		return readTranscript(ctx, p, card)
	case checksTab:
		return readChecks(ctx, p, card)
	case diffTab:
		return readDiff(ctx, p, card)
	}
	return readAbout(ctx, p, card)
}
