package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kangentic/gitboard"
	"kangentic/schema"
)

// banner is something that stands until a person sees to it.
type banner struct {
	// brief shares a row with the others; W shows full.
	brief, full string
	key         string
	do          func(*model) tea.Cmd
	ink         ansi.Style
}

func (m *model) banners() (banners []banner) {
	status := m.Status
	if filter := m.filter.String(); filter != "" && !m.onList() {
		banners = append(banners, banner{brief: "Only " + m.cut(filter, m.width/2), key: "esc all", do: (*model).showAll, ink: m.accent})
	}
	switch {
	case status.LayoutError != "":
	case status.LayoutPending:
		banners = append(banners, banner{
			brief: "New layout",
			full:  schema.LayoutFile + " has changed. R shows how, and applies it.",
			key:   "R review",
			do:    (*model).review,
			ink:   m.warn,
		})
	case len(status.Unapproved) > 0:
		banners = append(banners, banner{
			brief: fmt.Sprint(len(status.Unapproved), " to approve"),
			full:  "Parts of the board came through git and are skipped. R shows them, and approves them.",
			key:   "R review",
			do:    (*model).review,
			ink:   m.warn,
		})
	}
	if count := len(status.Ghosts); count > 0 {
		banners = append(banners, banner{
			brief: gitboard.Count(count, "ghost column"),
			full:  "These columns left the layout, and stay until their cards are moved: " + strings.Join(status.Ghosts, ", ") + ".",
			key:   "",
			do:    (*model).showBanners,
			ink:   m.warn,
		})
	}
	if warnings := m.allWarnings(); len(warnings) > 0 {
		banners = append(banners, banner{
			brief: gitboard.Count(len(warnings), "warning"),
			full:  strings.Join(warnings, "\n\n"),
			key:   "W read",
			do:    (*model).showBanners,
			ink:   m.bad,
		})
	}
	if status.Unshared > 0 {
		unshared := banner{
			brief: fmt.Sprint(status.Unshared, " unshared"),
			full:  gitboard.Count(status.Unshared, "change") + " unshared: ",
			key:   "S sync",
			do:    (*model).sync,
			ink:   m.dim,
		}
		if status.Unshared == status.Waiting {
			unshared.full = unshared.full + "they wait on a branch; `kangentic status` says which."
			unshared.key = ""
			unshared.do = (*model).showBanners
		} else {
			unshared.full += "S sends them."
		}
		banners = append(banners, unshared)
	}
	return banners
}

func (m *model) allWarnings() []string {
	warnings := slices.Clone(m.warnings)
	if m.Status.LayoutError != "" {
		warnings = append(warnings, "The last applied layout stays in force: "+m.Status.LayoutError)
	}
	for _, stray := range m.Status.Strays {
		warnings = append(warnings, fmt.Sprintf("An agent still runs for %s %q, though %s.", stray.ShortID, stray.Title, stray.Reason))
	}
	return warnings
}

func (m *model) bannerRow(y int) (line string) {
	for _, b := range m.banners() {
		text := " " + b.ink.Styled("▌"+b.brief)
		if key, word, has := strings.Cut(b.key, " "); has {
			text += m.hints([]hint{{key, word}})
		}
		m.addTarget(m.widthOf(line), y, m.widthOf(text), 1, target{click: b.do})
		line += text + " "
	}
	return m.cut(line, m.width)
}

func (m *model) showBanners() tea.Cmd {
	var texts []string
	for _, b := range m.banners() {
		if b.full != "" {
			texts = append(texts, b.full)
		}
	}
	m.dialog = &reader{title: "Warnings", text: cmp.Or(strings.Join(texts, "\n\n"), "There are none.")}
	return nil
}

func (m *model) showAll() tea.Cmd {
	m.filter = filter{}
	return nil
}
