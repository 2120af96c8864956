package update

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"kangentic/hooks/internal/author"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
	"kangentic/worktrees"
)

// maxTurns bounds the turns for one task. Each takes the update further, and a rebase may stop at every commit.
const maxTurns = 20

// fix hands obstacles to the author for as long as its answers take the update further.
func (r *run) fix(ctx context.Context, met worktrees.Updated) error {
	for range maxTurns {
		end, err := r.handOver(ctx, met)
		if err != nil {
			return err
		}
		r.result.Turn = end.How
		if end.How != author.Done {
			again := schema.OpUpdate.On(schema.TaskID(r.result.ShortID))
			r.result.Reason = fmt.Sprintf("%s; its agent %s; once it is resolved, %s concludes it",
				obstacleOf(met), schema.OneLine(end.Sentence()), again)
			return nil
		}
		next, err := r.step(ctx, stepOptions{afterTurn: true})
		if err != nil || !r.result.CanBeFixed() {
			return err
		}
		if !isFurther(next, met) {
			break
		}
		if next.Obstacle == worktrees.ObstacleConflict {
			next, err = r.step(ctx, stepOptions{afterTurn: true, begin: true})
			if err != nil || !r.result.CanBeFixed() {
				return err
			}
		}
		met = next
	}
	r.result.Reason = "its agent has answered, but the update is not done: " + r.result.Reason
	return nil
}

// isFurther reports whether an obstacle comes after the one that the author was handed, and is not that one again.
func isFurther(next, handed worktrees.Updated) bool {
	switch next.Obstacle {
	case worktrees.ObstacleHalfWay:
		return next.Stop != handed.Stop
	case worktrees.ObstacleConflict:
		return next.Tip != handed.Tip || handed.Obstacle == worktrees.ObstacleUncommitted
	}
	return false
}

func (r *run) handOver(ctx context.Context, met worktrees.Updated) (author.TurnEnd, error) {
	told, err := r.Author.Tell(ctx, r.result.Task, instructions(met))
	if err != nil && met.Begun {
		return author.TurnEnd{}, errors.Join(err, worktrees.AbandonUpdate(context.WithoutCancel(ctx), met))
	}
	if err != nil {
		return author.TurnEnd{}, err
	}
	if told.MovedFrom != "" {
		r.result.MovedTo = told.Column
		r.Notices.Infof("%s goes back from %s to %s, where its agent works.", r.result.ShortID, told.MovedFrom, told.Column)
	}
	if told.Queued {
		r.Notices.Infof("The agent of %s is queued, so this waits for its turn to run.", r.result.ShortID)
	}
	r.Notices.Infof("Waiting for %s to deal with %s in %s.", told.Agent, listOf(met.Files), r.result.ShortID)
	end, err := r.Author.Await(ctx, told)
	if err != nil && ctx.Err() != nil {
		again := schema.OpUpdate.On(schema.TaskID(r.result.ShortID))
		r.Notices.Infof("The agent goes on; when it has finished, %s concludes the update.", again)
	}
	return end, err
}

// instructions asks for no command where editing will do, since a command may need a person's permission.
func instructions(met worktrees.Updated) string {
	var lines []string
	for _, file := range met.Files {
		lines = append(lines, schema.OneLine(file))
	}
	files := transition.Element("files", strings.Join(lines, "\n"))
	switch met.Obstacle {
	case worktrees.ObstacleUncommitted:
		return fmt.Sprintf("Your branch is to be updated from %s, and uncommitted work in these files is in the way:\n%s\n"+
			"Commit that work, and end your turn. A file that git ignores may hold a secret: leave it, and say so. "+
			"Do not discard anything, and do not merge or rebase yet.", met.Base, files)
	case worktrees.ObstacleMarkers:
		return fmt.Sprintf("Your branch has taken in %s, but conflict markers were committed in these files:\n%s\n"+
			"Resolve each conflict so that the changes of both sides keep working, and commit the result.", met.Base, files)
	}
	return fmt.Sprintf("Your branch conflicts with %s. A %s has been started in your folder, and has stopped at conflicts "+
		"in these files:\n%s\n"+
		"Edit each file so that the changes of both sides keep working, and leave no conflict markers. "+
		"Mend other files too if the two sides no longer fit together. "+
		"Use `git add` for a new file, or for one that is right as it is, and `git rm` for one that should go. "+
		"Do not abort the %[2]s. You need not commit: it is checked and concluded when your turn ends.",
		met.Base, met.Operation, files)
}

// ownWayOut is for an agent that updates its own task.
func ownWayOut(task schema.TaskID, met worktrees.Updated) string {
	again := schema.OpUpdate.On(task)
	switch met.Obstacle {
	case worktrees.ObstacleConflict:
		return fmt.Sprintf("%s leaves the conflict in your worktree, for you to resolve", again.With("fix", ""))
	case worktrees.ObstacleHalfWay:
		return fmt.Sprintf("resolve them, and then %s checks and concludes it", again)
	case worktrees.ObstacleMarkers:
		return "take them out and commit"
	}
	return "commit it first, unless git ignores it; then ask a person"
}
