package pr

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/github"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// NewPullRequest says how to open a pull request. Title and Body are the task's unless given.
type NewPullRequest struct {
	Title, Body string
	Draft       bool
}

// OpenedPullRequest is a task that now has a pull request.
type OpenedPullRequest struct {
	view.Task
	// Created is false if it had one already.
	Created bool `json:"created"`
	// PushedTo is the remote that got the branch. It is empty if only the remote has the branch.
	PushedTo repo.Remote `json:"pushedTo,omitempty"`
}

// OpenPullRequest pushes a task's branch, never by force, and opens its pull request unless one is open.
func (s *Service) OpenPullRequest(ctx context.Context, name string, options NewPullRequest) (opened OpenedPullRequest, err error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return opened, err
	}
	// An agent may run kangentic unasked, so this would be a way around its own CLI's say over `git push`.
	if s.Caller.Actor == schema.ActorAgent {
		return opened, s.Caller.NeedsPerson(schema.OpPullRequest.On(task.ID))
	}
	f, err := s.findForge(ctx)
	if err != nil {
		return opened, err
	}
	proposal, remote, err := s.propose(ctx, f, &task.Card, options)
	if err != nil {
		return opened, err
	}
	link, err := s.openLink(ctx, f, &task.Card)
	if err != nil {
		return opened, err
	}
	if link == "" {
		if err := s.checkProposal(&task.Card); err != nil {
			return opened, err
		}
	}
	if opened.PushedTo, err = s.pushBranch(ctx, &task.Card, remote); err != nil {
		return opened, err
	}
	opened.Created = link == ""
	if opened.Created {
		if link, err = github.Create(ctx, s.Clone.Path, proposal); err != nil {
			return opened, fmt.Errorf("%s is on %s, but has no pull request yet: %w", task.Branch, remote, err)
		}
	}
	if opened.Task, err = s.LinkPullRequest(ctx, string(task.ID), link); err != nil {
		return opened, fmt.Errorf("%s is open, but not linked to the task: %w", link, err)
	}
	return opened, nil
}

// propose works out the pull request, and the remote that git would push its branch to.
func (s *Service) propose(ctx context.Context, f forge, card *gitboard.Card, options NewPullRequest) (github.Proposal, repo.Remote, error) {
	switch {
	case !card.Branch.Valid():
		return github.Proposal{}, "", fmt.Errorf("task %s has no branch yet; start it with `kangentic spawn %[1]s`, or link a pull request with --link", card.ID)
	case card.Branch == s.Branches.BaseOf(card), card.Branch == s.Layout.Branch:
		return github.Proposal{}, "", fmt.Errorf("task %s works directly on %s, and a pull request needs a branch of its own; use `git push`", card.ID, card.Branch)
	}
	own, ownErr := s.Repo.Setting(ctx, "branch."+string(card.Branch)+".pushRemote")
	usual, usualErr := s.Repo.Setting(ctx, "remote.pushDefault")
	head, _ := s.Repo.Upstream(card.Branch)
	base, _ := s.Repo.Upstream(s.Branches.BaseOf(card))
	remote := cmp.Or(repo.Remote(own), repo.Remote(usual), head.Remote)
	err := cmp.Or(ownErr, usualErr)
	if err == nil && f.remotes[remote].Host != f.home.Host {
		err = fmt.Errorf("git pushes %s to %q, which is no remote on %s; name one with `git config remote.pushDefault NAME`", card.Branch, remote, f.home.Host)
	}
	return github.Proposal{
		From: f.remotes[remote], Into: f.home, Head: card.Branch, Base: base.Branch,
		Title: cmp.Or(options.Title, card.Title), Body: cmp.Or(options.Body, card.Description), Draft: options.Draft,
	}, remote, err
}

// openLink returns the task's open pull request, or nothing if one is to be opened.
func (s *Service) openLink(ctx context.Context, f forge, card *gitboard.Card) (schema.PullRequest, error) {
	if card.PullRequest == "" {
		pull, err := s.pullOfBranch(ctx, f, card, card.Branch)
		if pull == nil || pull.Status.State.Ended() {
			return "", err
		}
		return pull.Status.URL, nil
	}
	task, err := s.CheckPullRequest(ctx, string(card.ID))
	if status := task.PullRequestStatus; status != nil && status.State.Ended() {
		err = fmt.Errorf("pull request #%d is %s; to open another, first run `kangentic pr %s --unlink`", status.Number, status.State, task.ShortID)
	}
	return task.PullRequest, err
}

// checkProposal refuses, before anything is pushed, what GitHub would refuse afterwards.
func (s *Service) checkProposal(card *gitboard.Card) error {
	base, _ := s.Repo.Upstream(s.Branches.BaseOf(card))
	if base.Tracking == "" {
		return nil // this clone does not follow it, so only GitHub can tell
	}
	onto, ontoErr := s.Repo.Resolve(base.Tracking)
	tip, tipErr := s.Repo.Resolve(repo.BranchRef(card.Branch))
	switch err := cmp.Or(ontoErr, tipErr); {
	case err != nil, tip == "":
		return err
	case onto == "":
		return fmt.Errorf("the task's base %s is not on %s; push it first with `git push %[2]s %[1]s`", base.Branch, base.Remote)
	}
	divergence, err := s.Repo.Compare(tip, onto)
	if err == nil && divergence.Ahead == 0 {
		err = fmt.Errorf("%s has no commits that %s lacks; commit the task's work first", card.Branch, base.Tracking.Short())
	}
	return err
}

func (s *Service) pushBranch(ctx context.Context, card *gitboard.Card, remote repo.Remote) (pushedTo repo.Remote, err error) {
	ref := repo.BranchRef(card.Branch)
	if tip, err := s.Repo.Resolve(ref); err != nil {
		return "", err
	} else if tip == "" {
		found, err := s.Repo.Run(ctx, repo.Command{Args: []string{"ls-remote", "--", string(remote), string(ref)}})
		if err == nil && found == "" {
			err = fmt.Errorf("%s is neither in this clone nor on %s; ask %s to push it", card.Branch, remote, cmp.Or(card.StartedBy.Name(), "whoever started it"))
		}
		return "", err
	}
	// A pre-push hook expects to run in the checkout of what is pushed.
	worktree, _, err := s.Worktrees.Lookup(card.ID)
	s.Notices.Warn(err)
	if worktree.Path != "" {
		if changes, _ := s.Repo.Run(ctx, repo.Command{Dir: worktree.Path, Args: []string{"--no-optional-locks", "status", "--porcelain"}}); changes != "" {
			s.Notices.Warnf("%s has uncommitted changes, which the pull request will lack", worktree.Path)
		}
	}
	_, err = s.Repo.Run(ctx, repo.Command{Dir: worktree.Path, Args: []string{
		"-c", "remote." + string(remote) + ".mirror=false", "push", "--quiet", "--no-follow-tags", "--", string(remote), string(ref + ":" + ref),
	}})
	if err != nil {
		return "", fmt.Errorf("%w; once `git push %s %s` works, try again", err, remote, card.Branch)
	}
	return remote, nil
}
