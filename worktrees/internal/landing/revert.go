package landing

import (
	"context"
	"fmt"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/survey"
)

// Revert puts the inverse of a task's landed work on the base.
func (l *Lander) Revert(ctx context.Context, question survey.Question) (Result, error) {
	return l.run(ctx, &inverse{scribe: l.scribe(), question: question})
}

// span is the change between two commits.
type span struct{ from, to repo.Hash }

// inverse takes back what a task has landed.
type inverse struct {
	scribe
	question survey.Question
	// spans are the landings, newest first.
	spans []span
}

// examine goes by the task's trailers, which outlast a rebase of the base, and otherwise by how its work was found.
func (v *inverse) examine(ctx context.Context, onto repo.Hash, result *Result) error {
	found, err := v.trailIn(ctx, v.Task, onto)
	if err != nil {
		return err
	}
	v.spans = nil
	for _, landing := range found.landings {
		if len(landing.parents) == 0 {
			return errShallow(landing.hash)
		}
		v.spans = append(v.spans, span{from: landing.parents[0], to: landing.hash})
	}
	if len(v.spans) > 0 {
		return nil
	}
	finding, err := survey.RunAt(ctx, v.Git, v.question, onto)
	if err != nil {
		return err
	}
	if finding.State != schema.WorkLanded && found.revert != nil && v.Options.Via == schema.LandPush {
		result.Already = true
		result.Concluded = true
		result.Commit = found.revert.hash
		return nil
	}
	if finding.State != schema.WorkLanded {
		return schema.Conflict.Errorf("", "its work is not in %s, so there is nothing to revert; %s says how it stands",
			v.Base, schema.OpShow.On(v.Task))
	}
	if found.revert != nil && v.holds(found.revert.hash, finding.Commit) {
		result.Already = true
		result.Commit = found.revert.hash
		return nil
	}
	landed, err := v.spanOf(ctx, finding, onto)
	v.spans = []span{landed}
	return err
}

func errShallow(commit repo.Hash) error {
	return fmt.Errorf("this clone lacks the parent of commit %.10s; run `git fetch --unshallow`", commit)
}

// spanOf is for work that came by `merge`, by a pull request or by git itself.
func (v *inverse) spanOf(ctx context.Context, finding survey.Finding, onto repo.Hash) (span, error) {
	if finding.How == schema.ByWord {
		return span{}, v.errUnknown()
	}
	if finding.How == schema.ByMerge {
		return v.mergedSpan(ctx, finding.Commit, onto)
	}
	commit, err := v.Git.Commit(finding.Commit)
	if err != nil {
		return span{}, err
	}
	if len(commit.Parents) == 0 {
		return span{}, errShallow(finding.Commit)
	}
	if finding.How == schema.BySquash || len(commit.Parents) > 1 {
		return span{from: commit.Parents[0], to: finding.Commit}, nil
	}
	// The commit may be only the last of several, so the branch says what they all changed.
	d, err := v.Git.Compare(finding.Tip, commit.Parents[0])
	if err != nil || d.MergeBase == "" {
		return span{}, v.errUnknown()
	}
	if inherited := repo.Hash(v.question.Record.Inherited.Tip); v.holds(finding.Tip, inherited) && v.holds(inherited, d.MergeBase) {
		return span{from: inherited, to: finding.Tip}, nil
	}
	return span{from: d.MergeBase, to: finding.Tip}, nil
}

// mergedSpan is for a branch whose tip the base holds.
func (v *inverse) mergedSpan(ctx context.Context, tip, onto repo.Hash) (span, error) {
	seen := v.question.Record.Seen
	if fork := repo.Hash(seen.Fork); repo.Hash(seen.Tip) == tip && fork != tip && v.holds(tip, fork) {
		return span{from: fork, to: tip}, nil
	}
	later, err := v.log(ctx, []repo.Hash{onto, "^" + tip}, "--ancestry-path", "--reverse")
	if err != nil {
		return span{}, err
	}
	for _, commit := range later {
		if commit.isMerge() && commit.parents[1] == tip {
			return span{from: commit.parents[0], to: commit.hash}, nil
		}
	}
	return span{}, v.errUnknown()
}

func (v *inverse) errUnknown() error {
	return schema.Conflict.Errorf("", "this clone cannot tell which commits of %s are the task's work; "+
		"take them back with `git revert`, and then say %s", v.Base, schema.OpEdit.On(v.Task).With("landed=false", ""))
}

func (v *inverse) apply(ctx context.Context, onto repo.Hash) (repo.Hash, error) {
	tree, err := v.treeOf(onto)
	if err != nil {
		return "", err
	}
	for _, landed := range v.spans {
		undone, err := v.replayCommits(ctx, tree, landed.to, landed.from)
		if err != nil {
			return "", err
		}
		if !undone.clean {
			return "", &ConflictError{What: fmt.Sprintf("taking back commit %.10s", landed.to), Base: v.Base, Files: undone.conflicts}
		}
		tree = undone.tree
	}
	return v.keepBoardFiles(onto, tree)
}

func (v *inverse) errEmpty() error {
	return schema.Conflict.Errorf("", "%s no longer has the task's changes, so there is nothing to revert; %s says so on the card",
		v.Base, schema.OpEdit.On(v.Task).With("landed=false", ""))
}

func (v *inverse) hooks() []string { return []string{"pre-commit"} }

func (v *inverse) commit(ctx context.Context, onto, tree repo.Hash) (repo.Hash, error) {
	m := message.Message{
		Summary:  `revert "` + v.Title + `"`,
		Own:      v.Options.Message,
		Trailers: []string{schema.RevertTrailer + string(v.Task)},
	}
	for _, landed := range v.spans {
		m.Details = append(m.Details, fmt.Sprintf("This reverts commit %s.", landed.to))
	}
	return v.write(ctx, m, tree, onto)
}

// Restore returns a commit on top of a revert that brings the work back. Git merges no commit twice, and would take
// the old branch for landed. A branch at this commit is new work to git, whatever the strategy was.
func (l *Lander) Restore(ctx context.Context, revert repo.Hash) (repo.Hash, error) {
	commit, err := l.Git.Commit(revert)
	if err != nil {
		return "", err
	}
	if len(commit.Parents) == 0 {
		return "", errShallow(revert)
	}
	tree, err := l.objects().treeOf(commit.Parents[0])
	if err != nil {
		return "", err
	}
	// The revert has landed, so no hook may refuse this.
	text := l.Rules.Text(message.Message{Summary: l.Title, IsTitle: true}, l.Options.Author)
	return repo.CommitTree(ctx, l.Git, repo.Commit{Tree: tree, Parents: []repo.Hash{revert}}, l.Options.Author, text)
}
