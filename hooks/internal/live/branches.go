package live

import (
	"path/filepath"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// branchesOf returns a task's branch and base, if its work is this clone's to go on with.
func branchesOf(task *view.Task) []schema.Branch {
	if task.Worktree == "" && !task.Work.Due {
		return nil
	}
	var branches []schema.Branch
	for _, branch := range []schema.Branch{task.Branch, task.Base} {
		if branch.Valid() {
			branches = append(branches, branch)
		}
	}
	return branches
}

// branchFiles returns the files that a commit to one of the branches writes, or a fetch of one.
func branchFiles(rooms *open.Rooms, branches []schema.Branch) []string {
	var files []string
	for _, branch := range branches {
		files = append(files, refFile(rooms, repo.BranchRef(branch)))
		if upstream, _ := rooms.Repo.Upstream(branch); upstream.Tracking != "" {
			files = append(files, refFile(rooms, upstream.Tracking))
		}
	}
	return files
}

func refFile(rooms *open.Rooms, name repo.Ref) string {
	return filepath.Join(rooms.Clone.Home.Clone.GitDir, string(name))
}
