package changes

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// locateLanded finds the commits of work that has landed. The board records only where a landing ends.
func (s *Service) locateLanded(ctx context.Context, src *source) error {
	task := src.task
	src.landed = task.Commit
	landing, err := s.Repo.Commit(task.Commit)
	isHere := err == nil && task.How != schema.ByWord
	isOneCommit := task.How == schema.BySquash || len(landing.Parents) > 1 && task.Commit != task.Tip
	switch {
	case isHere && isOneCommit:
		src.showCommit(task.Commit, landing)
		return nil
	case s.has(task.Tip):
		src.to = task.Tip
		src.from, err = s.startOfLanded(ctx, task)
		if err != nil || src.from != "" {
			return err
		}
	}
	if !isHere {
		return schema.Conflict.Errorf("", "task %s has landed in %s, but this clone cannot tell which commits were its own; "+
			"`git fetch` brings branch %s if it is still on the remote", task.shortID, task.Base.Name, task.Branch)
	}
	src.showCommit(task.Commit, landing)
	src.gaps = append(src.gaps, DiffGap{Cause: GapEarlierCommits})
	return nil
}

func (src *source) showCommit(hash repo.Hash, commit repo.Commit) {
	src.to = hash
	src.from = ""
	if len(commit.Parents) > 0 {
		src.from = commit.Parents[0]
	}
}

// startOfLanded returns the commit after which the work up to the task's tip begins. It is empty if nothing tells.
func (s *Service) startOfLanded(ctx context.Context, task *subject) (repo.Hash, error) {
	before, err := s.baseBeforeLanding(ctx, task)
	if err != nil || before == "" {
		return "", err
	}
	compared, err := s.Repo.Compare(task.Tip, before)
	if err != nil {
		return "", err
	}
	inherited := repo.Hash(task.Record().Inherited.Tip)
	if s.leadsTo(compared.MergeBase, inherited) && s.leadsTo(inherited, task.Tip) {
		return inherited, nil
	}
	return compared.MergeBase, nil
}

// baseBeforeLanding returns a commit of the base that lacks the task's tip, and is as new as can be found.
func (s *Service) baseBeforeLanding(ctx context.Context, task *subject) (repo.Hash, error) {
	lacksTip := func(commit repo.Hash) bool { return s.has(commit) && !s.leadsTo(task.Tip, commit) }
	if lacksTip(task.Commit) {
		return task.Commit, nil
	}
	if seen := task.Card.Work.Seen; repo.Hash(seen.Tip) == task.Tip && lacksTip(repo.Hash(seen.Fork)) {
		return repo.Hash(seen.Fork), nil
	}
	refs := []repo.Ref{repo.BranchRef(task.Base.Name)}
	if upstream, found := s.Repo.Upstream(task.Base.Name); found && upstream.Tracking != "" {
		refs = append(refs, upstream.Tracking)
	}
	for _, ref := range refs {
		if parent := s.parentOfMerge(ctx, task, ref); lacksTip(parent) {
			return parent, nil
		}
	}
	// After a fast-forward, or a merge with a message of its own, only the reflog knows where the base stood.
	moves, err := repo.BranchMoves(ctx, s.Repo, task.Base.Name)
	if err != nil {
		return "", err
	}
	arrival := slices.IndexFunc(moves, func(move repo.BranchMove) bool {
		commit, _ := s.Repo.Commit(move.To) // one that is gone has no parents
		return move.To == task.Tip || len(commit.Parents) > 1 && slices.Contains(commit.Parents[1:], task.Tip)
	})
	if arrival > 0 && !strings.HasPrefix(moves[arrival].Reason, "pull") && lacksTip(moves[arrival-1].To) {
		return moves[arrival-1].To, nil
	}
	return "", nil
}

// parentOfMerge returns the first parent of the merge that brought a task's tip into a base, if there is one.
// It must name the branch, since a merge that `git pull` makes may have the tip as its second parent too.
func (s *Service) parentOfMerge(ctx context.Context, task *subject, base repo.Ref) repo.Hash {
	list, _ := s.git(ctx, "rev-list", "--merges", "--ancestry-path", "--parents", "--fixed-strings", "--grep="+string(task.Branch),
		string(task.Tip)+".."+string(base), "--") // this clone need not have that ref
	for line := range strings.Lines(list) {
		if hashes := strings.Fields(line); slices.Contains(hashes[2:], string(task.Tip)) {
			return repo.Hash(hashes[1])
		}
	}
	return ""
}
