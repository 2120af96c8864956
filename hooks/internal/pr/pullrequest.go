package pr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/edit"
	"kangentic/hooks/internal/github"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// forge is where a project's pull requests are.
type forge struct {
	// home is the repository of the board branch's upstream.
	home    github.Repository
	remotes map[repo.Remote]github.Repository
}

// unanswered is gh's failure, as opposed to one of this clone.
type unanswered struct{ error }

// findForge says why there can be no pull requests, without touching the network.
func (s *Service) findForge(ctx context.Context) (forge, error) {
	if err := github.Installed(); err != nil {
		return forge{}, err
	}
	f := forge{remotes: map[repo.Remote]github.Repository{}}
	for _, remote := range s.Repo.Remotes() {
		repository, found := github.ParseRemote(s.Repo.RemoteURL(remote))
		if !found { // it may be a short name that url.*.insteadOf spells out
			address, _ := s.Repo.Git(ctx, "remote", "get-url", "--", string(remote))
			repository, found = github.ParseRemote(address)
		}
		if found {
			f.remotes[remote] = repository
		}
	}
	upstream, found := s.Repo.Upstream(s.Layout.Branch)
	if !found {
		return f, errors.New("this repository has no remote; add the one on GitHub with `git remote add origin URL`")
	}
	if f.home, found = f.remotes[upstream.Remote]; !found {
		return f, fmt.Errorf("the remote %s is not on GitHub; if it is on GitHub Enterprise, set GH_HOST to its host name", upstream.Remote)
	}
	return f, nil
}

// question is false for a card that has nothing to ask about.
func (f forge) question(card *gitboard.Card) (github.Question, bool) {
	if card.PullRequest != "" {
		return f.home.About(card.PullRequest)
	}
	return github.Question{In: f.home, Branch: card.Branch}, card.Branch.Valid() && card.Branch != card.Base
}

// choose picks a task's pull request among those of its branch: an open one, else the latest since the task was made.
func (f forge) choose(pulls []github.Pull, card *gitboard.Card) (chosen *github.Pull) {
	owners := map[string]bool{}
	for _, repository := range f.remotes {
		owners[repository.Owner] = true
	}
	for i, pull := range pulls {
		switch {
		case !owners[pull.Owner]:
		case !pull.Status.State.Ended():
			return &pulls[i]
		case chosen == nil && pull.Created.After(card.CreatedAt):
			chosen = &pulls[i]
		}
	}
	return chosen
}

// FindPullRequest asks GitHub for the pull request of a branch, or with none of the task's own.
func (s *Service) FindPullRequest(ctx context.Context, name string, branch schema.Branch) (schema.PullRequest, error) {
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return "", err
	}
	branch = cmp.Or(branch, task.Branch)
	if !branch.Valid() {
		return "", fmt.Errorf("task %s has no branch %q to look up; give the pull request's address", task.ID, branch)
	}
	f, err := s.findForge(ctx)
	if err != nil {
		return "", err
	}
	pull, err := s.pullOfBranch(ctx, f, &task.Card, branch)
	if err != nil || pull == nil {
		return "", cmp.Or(err, fmt.Errorf("%s has no pull request from %s; give its address", f.home, branch))
	}
	return pull.Status.URL, nil
}

func (s *Service) pullOfBranch(ctx context.Context, f forge, card *gitboard.Card, branch schema.Branch) (*github.Pull, error) {
	answers, err := github.Ask(ctx, s.Clone.Path, []github.Question{{In: f.home, Branch: branch}})
	if err != nil {
		return nil, err
	}
	return f.choose(answers[0], card), nil
}

// LinkPullRequest gives a task a pull request, or with an empty one takes it away. It needs neither gh nor a network.
func (s *Service) LinkPullRequest(ctx context.Context, name string, link schema.PullRequest) (view.Task, error) {
	task, _, err := s.Edit.Edit(ctx, name, edit.Edit{PullRequest: &link})
	if err != nil || link == "" {
		return task, err
	}
	if checked, err := s.CheckPullRequest(ctx, string(task.ID)); err == nil {
		task = checked
	} else {
		s.Notices.Notef("linked, but its status is not known: %v", err)
	}
	return task, nil
}

// CheckPullRequest asks GitHub about one task now, and links the pull request of its branch if it has none.
func (s *Service) CheckPullRequest(ctx context.Context, name string) (view.Task, error) {
	found, err := s.Board.Find(ctx, name)
	if err != nil {
		return view.Task{}, err
	}
	f, err := s.findForge(ctx)
	if err != nil {
		return view.Task{}, err
	}
	if _, askable := f.question(&found.Card); askable {
		if err := s.learn(ctx, f, []gitboard.Card{found.Card}); err != nil {
			return view.Task{}, err
		}
	}
	task, err := s.Cards.Task(ctx, found.ID)
	if err == nil && task.PullRequest != "" && task.PullRequestStatus == nil {
		err = fmt.Errorf("%s shows you no pull request %s; link another with `kangentic pr %s --link NUMBER`, or use --unlink",
			f.home.Host, task.PullRequest, task.ShortID)
	}
	return task, err
}

func (u unanswered) Unwrap() error { return u.error }

// learn asks about a batch of cards in one call, and records the answers.
func (s *Service) learn(ctx context.Context, f forge, cards []gitboard.Card) error {
	questions := make([]github.Question, len(cards))
	for i := range cards {
		questions[i], _ = f.question(&cards[i])
	}
	answers, err := github.Ask(ctx, s.Clone.Path, questions)
	if err != nil {
		return unanswered{err}
	}
	learned := map[schema.TaskID]*github.Pull{}
	found := map[schema.TaskID]schema.PullRequest{}
	for i := range cards {
		if card := &cards[i]; card.PullRequest != "" && len(answers[i]) > 0 {
			learned[card.ID] = &answers[i][0]
		} else if pull := f.choose(answers[i], card); pull != nil {
			learned[card.ID] = pull
			found[card.ID] = pull.Status.URL
		}
	}
	now := s.Now()
	err = s.Pulls.Change(func(records local.PullRecords) {
		for i := range cards {
			card := &cards[i]
			record := local.PullRecord{Link: cmp.Or(card.PullRequest, found[card.ID]), AskedAt: now}
			if pull := learned[card.ID]; pull != nil {
				record.Status = &pull.Status
				if pull.Unsettled {
					record.UnsettledSince = cmp.Or(records.Of(card).UnsettledSince, now)
				}
			}
			records[card.ID] = record
		}
	})
	if err != nil || len(found) == 0 {
		return err
	}
	return s.linkFound(ctx, cards, found)
}

// linkFound links as an automation, so that `undo` still takes back what the person did last.
func (s *Service) linkFound(ctx context.Context, asked []gitboard.Card, found map[schema.TaskID]schema.PullRequest) error {
	_, err := s.AutomaticBoard.Record(ctx, func(d *gitboard.Draft) error {
		for _, card := range asked {
			link := found[card.ID]
			task := d.Current(card.ID)
			if link == "" || task == nil || task.Deleted || task.PullRequest != "" || task.Branch != card.Branch {
				continue
			}
			// If it had this link before, someone has taken it away.
			if !slices.ContainsFunc(task.Events, func(e schema.Event) bool { return e.PullRequest.Number() == link.Number() }) {
				if err := d.Edit(card.ID, gitboard.Edit{PullRequest: &link}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return err
}
