package feed

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"kangentic/hooks"
	"kangentic/schema"
)

// PullRequestsRefreshed is the message that says when to ask gh again. What gh said arrives with the next overview.
type PullRequestsRefreshed struct {
	Next time.Duration
	Err  error
}

// RefreshPullRequests returns the command that asks gh after a while, or nil if the settings do not want that.
func (f *Feed) RefreshPullRequests(after time.Duration) tea.Cmd {
	if !f.Overview.Config.FollowPullRequests {
		return nil
	}
	return tea.Tick(after, func(time.Time) tea.Msg { return f.askGitHub() })
}

func (f *Feed) askGitHub() PullRequestsRefreshed {
	f.askingGitHub.Lock()
	defer f.askingGitHub.Unlock()
	ignore := func(schema.Notice) {} // a Read reports the same
	p, err := hooks.Open(f.ctx, hooks.Options{Dir: f.dir, OnNotice: ignore})
	if err != nil {
		return PullRequestsRefreshed{Next: time.Minute, Err: err}
	}
	defer p.Close()
	next, err := p.RefreshPullRequests(f.ctx)
	return PullRequestsRefreshed{Next: next, Err: err}
}
