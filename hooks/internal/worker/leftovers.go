package worker

import (
	"context"
	"fmt"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// maxNamed keeps a notice readable after an agent has left hundreds of files.
const maxNamed = 20

// reportLeftovers names the files that were committed for the agent, and those that were held back.
// The card gets the latter too, since its branch lacks them and no one may read this machine's output.
func (r *round) reportLeftovers(ctx context.Context, id schema.TaskID) error {
	left, err := r.rooms.Worktrees.TakeLeftovers(id)
	if err != nil {
		return err
	}
	if len(left.Committed) > 0 {
		r.rooms.Notices.Infof("Committed what the agent of %s left uncommitted: %s.", id, listFiles(left.Committed))
	}
	if len(left.Held) == 0 {
		return nil
	}
	var described []string
	for _, file := range left.Held {
		described = append(described, fmt.Sprintf("%s (%s)", file.Path, file.Reason.Words()))
	}
	held := listFiles(described)
	r.rooms.Notices.Warnf("not committed or pushed for %s, and kept only in this clone: %s", id, held)
	_, err = r.rooms.Board.Update(ctx, func(d *gitboard.Draft) error {
		if d.Current(id).Deleted {
			return nil
		}
		return d.Comment(id, "The agent left files that were not committed, and are only on the worker's machine: "+held+".")
	})
	return err
}

func listFiles(names []string) string {
	shown := schema.OneLine(strings.Join(names[:min(len(names), maxNamed)], ", "))
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", shown, len(names)-maxNamed)
	}
	return shown
}
