package worktrees

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/hookfiles"
	"kangentic/worktrees/internal/workdir"
)

// Visit calls visit with a scratch worktree that holds a task's commit as it is. It needs no landing lock.
func (l Landing) Visit(ctx context.Context, req Request, commit repo.Hash, visit func(dir string) error) error {
	lander, err := l.lander(req, LandOptions{})
	if err != nil {
		return err
	}
	defer l.close(lander)
	return lander.Visit(ctx, commit, visit)
}

// RulesChanged lists the files that differ between two commits or trees, and that say what runs by itself: the layout,
// the definitions, and git's hooks.
func (l Landing) RulesChanged(ctx context.Context, from, to repo.Hash) ([]string, error) {
	git := l.manager.repo
	list, err := git.Git(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", string(from), string(to))
	if err != nil {
		return nil, err
	}
	folders, err := hookfiles.Folders(ctx, git)
	if err != nil {
		return nil, err
	}
	places := slices.Concat(folders, []string{schema.LayoutFile, schema.LocalLayoutFile, schema.DefinitionsDir})
	isOther := func(name string) bool {
		name = strings.ToLower(name) // some file systems ignore case
		holdsIt := func(place string) bool { return strings.HasPrefix(name+"/", strings.ToLower(place)+"/") }
		return !slices.ContainsFunc(places, holdsIt) && !hookfiles.IsSettings(name) && name != home.BoardsDir
	}
	return slices.DeleteFunc(workdir.SplitZ(list), isOther), nil
}
