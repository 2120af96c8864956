package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"kangentic/cmd/internal/tui"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

const (
	pipedWidth     = 120
	columnGap      = 2
	narrowestCards = 18 // less leaves too little of a title
	widestCards    = 44
	titleLines     = 3
	cardsShown     = 12
	doneCardsShown = 5
)

// liveBoard is `board` where there is no terminal to keep it up to date on.
func (a *app) liveBoard(cmd *cobra.Command, args []string) error {
	open := run(func(ctx context.Context, _ []string) error { return tui.Run(ctx, ".", newProgress()) })
	if a.json || !isTerminal(os.Stdin) || !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		open = a.boardCommand().RunE
	}
	if err := open(cmd, args); err != nil {
		return fmt.Errorf("%w (`kangentic --help` lists the commands)", err)
	}
	return nil
}

func (a *app) boardCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "board", Short: "Show the columns side by side", Args: arguments(0, 0), Example: "  kangentic board",
		ValidArgsFunction: completing(),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, _ []string) error {
			columns, err := p.Board(ctx)
			if err != nil {
				return err
			}
			sharing, err := p.Sharing(ctx)
			if err != nil {
				return err
			}
			result := struct {
				Columns  []hooks.Column `json:"columns"`
				Unshared int            `json:"unshared"`
			}{columns, sharing.Unshared}
			return show(a, result, func() {
				a.drawBoard(columns, cmp.Or(terminalWidth(), pipedWidth), all)
				if sharing.Unshared > 0 {
					a.noticef("%s unshared: %s.", gitboard.Count(sharing.Unshared, "change"), howToShare(sharing))
				}
			})
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "show every card of a long column")
	return cmd
}

// lane is a column with the width that it gets.
type lane struct {
	hooks.Column
	heading string
	width   int
}

// arrange puts as many columns side by side as fit, and the rest in further
// bands below. An empty column takes only the room of its heading.
func arrange(columns []hooks.Column, room int) (bands [][]lane) {
	used := 0
	for _, column := range columns {
		l := lane{Column: column, heading: schema.OneLine(column.Name)}
		if column.Ghost {
			l.heading += " (ghost)"
		}
		if len(column.Tasks) > 0 {
			l.heading = fmt.Sprintf("%s %d", l.heading, len(column.Tasks))
			l.width = narrowestCards
		}
		l.width = min(max(l.width, width(l.heading)), widestCards, room)
		used += columnGap + l.width
		if len(bands) == 0 || used > room {
			bands = append(bands, nil)
			used = l.width
		}
		bands[len(bands)-1] = append(bands[len(bands)-1], l)
	}
	for _, band := range bands {
		spare := room + columnGap
		filled := 0
		for _, l := range band {
			spare = spare - l.width - columnGap
			filled = filled + min(len(l.Tasks), 1)
		}
		for i, l := range band {
			if len(l.Tasks) > 0 {
				band[i].width = min(l.width+spare/filled, widestCards)
			}
		}
	}
	return bands
}

func (a *app) drawBoard(columns []hooks.Column, room int, all bool) {
	paint := newPainter()
	for number, band := range arrange(columns, room) {
		drawn := make([][]string, len(band))
		height := 0
		for i, l := range band {
			drawn[i] = l.draw(paint, all)
			height = max(height, len(drawn[i]))
		}
		if number > 0 {
			fmt.Fprintln(a.out)
		}
		for row := range height {
			line := ""
			for i, l := range band {
				cell := ""
				if row < len(drawn[i]) {
					cell = ansi.Truncate(drawn[i][row], l.width, "…")
				}
				line += pad(cell, l.width+columnGap)
			}
			fmt.Fprintln(a.out, strings.TrimRight(line, " "))
		}
	}
}

func (l lane) draw(paint painter, all bool) []string {
	lines := []string{paint.bold(paint.color(l.Color, l.heading)), paint.color(l.Color, strings.Repeat("─", l.width))}
	tasks := l.Tasks
	switch {
	case all:
	case l.Role == schema.RoleDone: // the latest to arrive are at the bottom
		tasks = tasks[max(len(tasks)-doneCardsShown, 0):]
	default:
		tasks = tasks[:min(len(tasks), cardsShown)]
	}
	for i := range tasks {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, drawCard(paint, &tasks[i], l.width)...)
	}
	if more := len(l.Tasks) - len(tasks); more > 0 {
		lines = append(lines, "", paint.faint(fmt.Sprintf("+%d more (--all)", more)))
	}
	return lines
}

func drawCard(paint painter, task *hooks.Task, room int) []string {
	marks := slices.DeleteFunc([]string{paint.color(cyan, task.ShortID), paint.standing(task), paint.priority(task.Priority)},
		func(mark string) bool { return mark == "" })
	title := strings.Split(ansi.Wrap(schema.OneLine(task.Title), room, ""), "\n")
	if len(title) > titleLines {
		title = append(title[:titleLines-1], strings.Join(title[titleLines-1:], " "))
	}
	lines := append([]string{strings.Join(marks, " ")}, title...)
	if tags := tagsOf(task); tags != "" {
		lines = append(lines, paint.faint(tags))
	}
	if task.PullRequestStatus != nil {
		lines = append(lines, paint.badge(task.PullRequestStatus))
	}
	session := task.Session
	switch {
	case session == nil:
	case !session.RetryAt.IsZero():
		lines = append(lines, paint.color(yellow, fmt.Sprint("retry in ", countdown(session.RetryAt))))
	case session.Reason != "" && session.State != schema.SessionSuspended:
		lines = append(lines, paint.color(yellow, "! "+schema.OneLine(session.Reason)))
	case session.State.Live() && session.LastMessage != "":
		lines = append(lines, paint.faint("> "+schema.OneLine(gitboard.Excerpt(session.LastMessage))))
	}
	return lines
}
