package worktrees

import (
	"context"

	"kangentic/gitboard/message"
	"kangentic/schema"
	"kangentic/worktrees/internal/gitadmin"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/update"
)

// UpdateOptions says how a branch is updated.
type UpdateOptions = update.Options

// Updated says what Update did, or what kept it from that.
type Updated = update.Updated

// UpdateMethod says how a branch has taken its base in.
type UpdateMethod = update.Method

// The values of UpdateMethod.
const (
	ByMerge       = update.Merged
	ByRebase      = update.Rebased
	ByFastForward = update.FastForwarded
)

// UpdateObstacle is what keeps a branch from being updated.
type UpdateObstacle = update.Obstacle

// The values of UpdateObstacle.
const (
	ObstacleConflict    = update.Conflict
	ObstacleUncommitted = update.Uncommitted
	ObstaclePushed      = update.Pushed
	ObstacleHalfWay     = update.HalfWay
	ObstacleMarkers     = update.Markers
)

// Update brings the base into the task's branch, and into the checkout that is on it. An obstacle is no error.
// The caller holds the task's lock.
func (m *Manager) Update(ctx context.Context, req Request, author schema.Person, options UpdateOptions) (Updated, error) {
	if err := plan.CheckNames(req); err != nil {
		return Updated{}, err
	}
	ctx, j, err := m.begin(ctx, req.Task)
	if err != nil {
		return Updated{}, err
	}
	defer m.repo.Close() // to see what was fetched
	defer j.git.Close()
	work, err := j.planner().ForMerge(ctx, req)
	if err != nil {
		return Updated{}, err
	}
	mainCheckout := gitadmin.MainCheckout(j.caller)
	updater := update.Updater{
		Git:          j.git,
		MainCheckout: mainCheckout,
		Record:       j.record,
		Fetcher:      j.fetcher,
		Notify:       j.notify,
		Writer:       message.Writer{Repo: j.git, Rules: m.commitRules(), Author: author, Checkout: mainCheckout},
		Options:      options,
	}
	question := Question{Task: req.Task, Branch: work.Branch, Base: work.Base, Record: req.Work, Clone: req.Clone}
	return updater.Update(ctx, work, question)
}

// AbandonUpdate takes back the merge or the rebase that Update has just begun, for a conflict that nobody will resolve.
func AbandonUpdate(ctx context.Context, begun Updated) error {
	return update.Abandon(ctx, begun.Checkout)
}
