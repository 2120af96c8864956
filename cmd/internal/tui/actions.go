package tui

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kangentic/cmd/internal/editor"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// act runs an operation on a card.
func (m *model) act(card *hooks.Card, do func(ctx context.Context, p *hooks.Project, id string) (string, error)) tea.Cmd {
	return m.start(job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) { return do(ctx, p, string(card.ID)) }})
}

func isLive(card *hooks.Card) bool { return card.Session != nil && card.Session.State.Live() }

func canAttach(card *hooks.Card) bool {
	return isLive(card) && card.Session.State != schema.SessionQueued
}

func (m *model) enter(card *hooks.Card) tea.Cmd {
	if !canAttach(card) {
		return m.showDetail(aboutTab)
	}
	return m.attach(card.ID, "")
}

func (m *model) attach(task schema.TaskID, dir string) tea.Cmd {
	return m.startOnTerminal(job{task: task, dir: dir, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		detached, err := p.Attach(ctx, string(task), os.Stdin, os.Stdout)
		if detached {
			return "Detached. The agent keeps running.", err
		}
		if err == nil {
			awaitEnter("The session has ended. ") // or what was being typed to the agent would be keys of the board
		}
		return "The session has ended.", err
	}})
}

func awaitEnter(why string) {
	fmt.Print("\n" + why + "Press Enter to return to the board. ")
	_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
}

func (m *model) pause(task schema.TaskID, dir string) tea.Cmd {
	return m.start(job{task: task, dir: dir, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		paused, err := p.Pause(ctx, string(task))
		return "Paused " + paused.ShortID + ".", err
	}})
}

func (m *model) resume(card *hooks.Card) tea.Cmd {
	return m.act(card, func(ctx context.Context, p *hooks.Project, id string) (string, error) {
		if card.Session == nil {
			moved, err := p.Spawn(ctx, hooks.Spawn{Task: id})
			return describeMove(moved), err
		}
		moved, err := p.Resume(ctx, id)
		return describeMove(moved), err
	})
}

func (m *model) retry(card *hooks.Card) tea.Cmd {
	return m.act(card, func(ctx context.Context, p *hooks.Project, id string) (string, error) {
		moved, err := p.Retry(ctx, hooks.Retry{Task: id})
		return describeMove(moved), err
	})
}

func awaitsAnswer(card *hooks.Card) bool { return card.Stage == hooks.AtGate || card.DeleteAsked }

// answering answers what the card shows, so that a request that has come since is not taken for the gate.
func answering(card *hooks.Card, approve bool, reason string) job {
	return job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		subject := hooks.GateSubject
		verb := map[bool]string{true: "Approved", false: "Rejected"}[approve]
		if card.DeleteAsked {
			subject = hooks.DeleteSubject
		}
		answered, err := p.Answer(ctx, hooks.Answer{Task: string(card.ID), Approve: approve, Reason: reason}, subject)
		if answered.Request != nil {
			return fmt.Sprintf("%s the request to delete %s.", verb, card.ShortID), err
		}
		return verb + ". " + describeMove(answered.Moved), err
	}}
}

func (m *model) undo() tea.Cmd {
	return m.start(job{do: func(ctx context.Context, p *hooks.Project) (string, error) {
		undone, err := p.Undo(ctx)
		if len(undone) == 0 {
			return "", err
		}
		return fmt.Sprintf("Undid: %s %s.", undone[0].ShortID, undone[0].Summary), err
	}})
}

func (m *model) remove(card *hooks.Card) tea.Cmd {
	text := card.Title + "\n\nu takes this back."
	if card.Worktree != "" {
		text += " Its agent stops and its worktree goes, but its work is kept."
	}
	deletion := job{task: card.ID, changesCursor: true, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Delete(ctx, string(card.ID), false)
		return "Deleted " + card.ShortID + ".", err
	}}
	m.dialog = &reader{title: "Delete " + card.ShortID + "?", text: text, accept: "delete", accepted: func() tea.Cmd { return m.start(deletion) }}
	return nil
}

// blank is a task for the column under the cursor. It starts no agent: that takes a move, or p.
func (m *model) blank() hooks.NewTask {
	lane := m.lanes[m.lane]
	if lane.Ghost || lane.Role == schema.RoleDone {
		return hooks.NewTask{}
	}
	return hooks.NewTask{Column: lane.Name, Backlog: lane.Role == schema.RoleBacklog, NoSpawn: true}
}

// adding selects the card that add makes, if it makes one.
func adding(add func(context.Context, *hooks.Project) (hooks.Moved, error)) job {
	var added hooks.Moved
	return job{
		task: "new", changesCursor: true,
		do: func(ctx context.Context, p *hooks.Project) (_ string, err error) {
			added, err = add(ctx, p)
			if added.Task.ID == "" {
				return "Nothing was added.", err
			}
			return describeMove(added), err
		},
		then: func(m *model, _ error) tea.Cmd {
			m.seek(added.Task.ID)
			return nil
		},
	}
}

func (m *model) addInEditor() tea.Cmd {
	blank := m.blank()
	return m.startOnTerminal(adding(func(ctx context.Context, p *hooks.Project) (hooks.Moved, error) { return editor.Add(ctx, p, blank) }))
}

func (m *model) editInEditor(card *hooks.Card) tea.Cmd {
	return m.startOnTerminal(job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		return describeEdit(editor.Edit(ctx, p, string(card.ID)))
	}})
}

func describeEdit(task hooks.Task, changed bool, err error) (string, error) {
	if !changed {
		return "Nothing changed.", err
	}
	return "Edited " + task.ShortID + ".", err
}

func (m *model) runShortcut(card *hooks.Card, label string) tea.Cmd {
	return m.startOnTerminal(job{task: card.ID, do: func(ctx context.Context, p *hooks.Project) (string, error) {
		err := p.RunShortcut(ctx, label, string(card.ID), os.Stdin, os.Stdout, os.Stderr)
		awaitEnter("") // the board would hide what the command printed
		return "Ran " + label + ".", err
	}})
}

func (m *model) sync() tea.Cmd {
	return m.startOnNetwork("Syncing the board", "", func(ctx context.Context, p *hooks.Project) (string, error) {
		synced, err := p.Sync(ctx, hooks.Sync{})
		return fmt.Sprintf("Sent %s to %s, and received %d.", gitboard.Count(synced.Sent, "change"), synced.Target, synced.Received), err
	})
}

func (m *model) openPullRequest(card *hooks.Card) tea.Cmd {
	text := card.Title + "\n\nThis pushes its branch, and opens a pull request unless it has one."
	m.dialog = &reader{title: "Open a pull request for " + card.ShortID + "?", text: text, accept: "push and open", accepted: func() tea.Cmd {
		return m.startOnNetwork("Opening the pull request", card.ID, func(ctx context.Context, p *hooks.Project) (string, error) {
			opened, err := p.OpenPullRequest(ctx, string(card.ID), hooks.NewPullRequest{})
			return fmt.Sprintf("%s has %s", card.ShortID, opened.PullRequest), err
		})
	}}
	return nil
}

var errOnlyLooking = errors.New("only looking")

// review shows what `apply` would, and applies that only if the file is still the same.
func (m *model) review() tea.Cmd {
	var shown hooks.Proposal
	asked := false
	apply := job{task: "layout", do: func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Apply(ctx, func(now hooks.Proposal) error {
			if !reflect.DeepEqual(now, shown) {
				return errors.New("the layout changed while you were reading, so nothing was applied; R shows it again")
			}
			return nil
		})
		return "Applied " + schema.LayoutFile + ".", err
	}}
	return m.start(job{
		task: "layout",
		do: func(ctx context.Context, p *hooks.Project) (_ string, err error) {
			shown, err = p.Apply(ctx, func(hooks.Proposal) error { return errOnlyLooking })
			asked = errors.Is(err, errOnlyLooking)
			if asked {
				return "", nil
			}
			return "The layout is up to date.", err
		},
		then: func(m *model, _ error) tea.Cmd {
			if asked && m.dialog == nil {
				m.dialog = &reader{title: "Apply this layout?", text: describeProposal(shown), accept: "apply", accepted: func() tea.Cmd { return m.start(apply) }}
			}
			return nil
		},
	})
}

func describeProposal(proposal hooks.Proposal) string {
	var lines []string
	for _, risk := range proposal.Approves {
		lines = append(lines, "! "+oneLine(risk.Description))
	}
	if len(lines) > 0 {
		lines = append(lines, "Applying approves what is marked with \"!\".", "")
	}
	for _, change := range proposal.Changes {
		lines = append(lines, "• "+oneLine(change))
	}
	for _, warning := range proposal.Warnings {
		lines = append(lines, "warning: "+oneLine(warning.String()))
	}
	return strings.Join(lines, "\n")
}

func (m *model) clearInbox() tea.Cmd {
	return m.start(job{task: "inbox", do: func(ctx context.Context, p *hooks.Project) (string, error) {
		cleared, err := p.Notifications(ctx, true)
		return "Cleared " + gitboard.Count(len(cleared), "notification") + ".", err
	}})
}
