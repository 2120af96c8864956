package survey

import (
	"context"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
)

// RunAt answers a question as if the base stood at a commit, which no branch need hold yet.
func RunAt(ctx context.Context, git *repo.Repo, question Question, baseTip repo.Hash) (Finding, error) {
	present, err := branches.BaseTip(git, question.Base)
	if err != nil {
		return Finding{}, err
	}
	if present == baseTip {
		findings, err := Run(ctx, git, []Question{question})
		if err != nil {
			return Finding{}, err
		}
		return findings[0], nil
	}
	s := &surveyor{git: git, resolve: git.Resolve, remotes: remotesOf(git), worktrees: worktrees{git: git}}
	var finding Finding
	sub := newSubject(&question, &finding)
	if err := s.locate(&sub, question.Branch); err != nil {
		return Finding{}, err
	}
	if err := examine(ctx, git, baseTip, []*subject{&sub}); err != nil {
		return Finding{}, err
	}
	if finding.State != schema.WorkLanded && s.worktrees.isMerging(question.Task) {
		finding.State = schema.WorkMerging
	}
	return finding, nil
}
