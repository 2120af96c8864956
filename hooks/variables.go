package hooks

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"kangentic/gitboard"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// projectPath is the main checkout, or the git folder of a bare repository.
func (p *Project) projectPath() string { return cmp.Or(p.repo.MainCheckout, p.repo.CommonDir) }

// variablesOf returns the template variables that describe a task.
func (p *Project) variablesOf(ctx context.Context, card gitboard.Card) (schema.Variables, error) {
	attachments, err := p.attachmentsOf(ctx, card)
	if err != nil {
		return nil, err
	}
	var paths string
	for _, attachment := range attachments {
		if attachment.Path != "" {
			paths += "\n" + attachment.Path
		}
	}
	var port string
	if ports, err := p.portsOf(card.ID); len(ports) > 0 {
		port = strconv.Itoa(ports[0])
	} else {
		p.warn(err)
	}
	workflow, err := p.workflowElement(ctx, card)
	if err != nil {
		return nil, err
	}
	worktree, _, err := p.worktrees.Lookup(card.ID)
	// The desktop app's templates count on these two being one line, with the colon built in.
	title := strings.Join(strings.Fields(card.Title), " ")
	description := strings.Join(strings.Fields(card.Description), " ")
	if description != "" {
		description = ": " + description
	}
	var pullState schema.PullRequestState
	if status := p.pullStatuses()(&card); status != nil {
		card.PullRequest = status.URL
		pullState = status.State // the link may be only a number
	}
	return schema.Variables{
		"title": title, "taskTitle": title, "description": description, "task_xml": transition.Envelope(card.Title, card.Description),
		"attachments": paths, "labels": gitboard.JoinLabels(card.Labels), "taskId": string(card.ID), "taskNumber": string(card.ID),
		"projectPath": p.projectPath(), "projectName": p.Name(),
		"worktreePath": worktree.Path, "cwd": cmp.Or(worktree.Path, p.projectPath()),
		"branchName": string(card.Branch), "baseBranch": string(p.baseOf(&card)),
		"prUrl": card.PullRequest.URL(), "prNumber": card.PullRequest.Number(), "prState": string(pullState), "port": port, "workflow_xml": workflow,
		// Shared templates use these, and a task here has no value for them.
		"issueKey": "", "issueUrl": "",
	}, err
}
