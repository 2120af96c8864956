package landing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/plan"
	"kangentic/worktrees/internal/survey"
)

// Work is a task's work, for Land.
type Work struct {
	// Plan is empty if the branch is nowhere, and Missing then says so. The work may have landed all the same.
	Plan     plan.Plan
	Missing  error
	Question survey.Question
}

// Land puts a task's work on the base.
func (l *Lander) Land(ctx context.Context, work Work) (Result, error) {
	return l.run(ctx, &branchChange{scribe: l.scribe(), Work: work})
}

// branchChange is the change that a task's branch makes.
type branchChange struct {
	scribe
	Work
	// since is the commit of the branch up to which the base holds the work by a squash or a rebase. It may be empty.
	since repo.Hash
}

func (b *branchChange) examine(ctx context.Context, onto repo.Hash, result *Result) error {
	finding, err := survey.RunAt(ctx, b.Git, b.Question, onto)
	if err != nil {
		return err
	}
	result.Branch = finding.Branch
	if finding.State == schema.WorkLanded {
		result.Already = true
		result.Tip = finding.Tip
		result.Commit = finding.Commit
		result.How = finding.How
		return nil
	}
	result.Tip = b.Plan.Tip
	result.How = schema.LandedBy(b.Options.Strategy)
	b.since = b.landedPart(finding, onto)
	if err := b.checkState(finding); err != nil {
		return err
	}
	return b.checkUnrecorded(ctx, onto)
}

// landedPart also knows a stacked task that lacks the last commits of the task which it was built on.
func (b *branchChange) landedPart(finding survey.Finding, onto repo.Hash) repo.Hash {
	if finding.Tip == b.Plan.Tip && finding.Since != "" {
		return finding.Since
	}
	inherited := b.Question.Record.Inherited
	landedWith := repo.Hash(inherited.Commit)
	if !b.holds(onto, landedWith) || b.holds(b.Plan.Tip, landedWith) {
		return ""
	}
	d, err := b.Git.Compare(b.Plan.Tip, repo.Hash(inherited.Tip))
	if err != nil || b.holds(onto, d.MergeBase) {
		return ""
	}
	return d.MergeBase
}

func (b *branchChange) checkState(finding survey.Finding) error {
	record := b.Question.Record
	notLanded := schema.OpEdit.On(b.Task).With("landed=false", "")
	switch {
	case finding.Awaited && record.Landing.Clone != b.Question.Clone && record.Landing.Base == b.Base:
		return schema.Conflict.Errorf("", "it has landed for %s, who must push %s; if they will not, %s lets it land here",
			schema.OneLine(record.Landing.By.Name()), b.Base, notLanded)
	case b.Missing != nil:
		return b.Missing
	case finding.State == schema.WorkUnknown:
		return schema.Conflict.Errorf("", "%s has commits of branch %s that this clone lacks; ask them to push it",
			schema.OneLine(record.Seen.By.Name()), b.Plan.Branch)
	case finding.State == schema.WorkNone:
		return b.errEmpty()
	case finding.Fork == "":
		return fmt.Errorf("%s and %s share no history here; if this clone is shallow, run `git fetch --unshallow`",
			b.Plan.Branch, b.Base)
	}
	return nil
}

// checkUnrecorded refuses work that another clone has landed in a form which git cannot match with this branch, as
// after a formatter's edits. Only that clone's record says how much of the branch it was.
func (b *branchChange) checkUnrecorded(ctx context.Context, onto repo.Hash) error {
	recorded := b.Question.Record.Landing
	if recorded.Commit != "" || recorded.Denied {
		return nil
	}
	found, err := b.trailIn(ctx, b.Task, onto, "^"+b.Plan.Tip)
	if len(found.landings) == 0 || err != nil {
		return err
	}
	landing := found.landings[0]
	return schema.Conflict.Errorf("", "commit %.10s by %s has landed this task in %s, with other content than branch %s; "+
		"%s brings their record once they have shared it, or say yourself whether it has landed with %s or %s",
		landing.hash, schema.OneLine(landing.name), b.Base, b.Plan.Branch, schema.OpSync.Action(),
		schema.OpEdit.On(b.Task).With("landed", ""), schema.OpEdit.On(b.Task).With("landed=false", ""))
}

func (b *branchChange) errEmpty() error {
	return schema.Conflict.Errorf("", "branch %s changes nothing that %s lacks, so %w; "+
		"commit the task's work, or finish the card with %s", b.Plan.Branch, b.Base, ErrNothing, schema.OpMove.Action())
}

func (b *branchChange) apply(ctx context.Context, onto repo.Hash) (repo.Hash, error) {
	into, err := survey.WithLanded(b.Git, onto, b.since)
	if err != nil {
		return "", err
	}
	result, err := b.merge(ctx, into, b.Plan.Tip)
	if err == nil && !result.clean {
		return "", &ConflictError{What: "branch " + string(b.Plan.Branch), Base: b.Base, Files: result.conflicts}
	}
	return result.tree, err
}

func (b *branchChange) hooks() []string {
	if b.Options.Strategy == schema.LandMerge {
		return []string{"pre-commit", "pre-merge-commit"}
	}
	return []string{"pre-commit"}
}

func (b *branchChange) commit(ctx context.Context, onto, tree repo.Hash) (repo.Hash, error) {
	revisions := []repo.Hash{b.Plan.Tip, "^" + onto}
	if b.since != "" {
		revisions = append(revisions, "^"+b.since)
	}
	own, err := b.log(ctx, revisions, "--reverse", "--no-merges")
	if err != nil {
		return "", err
	}
	switch b.Options.Strategy {
	case schema.LandRebase:
		return b.rebase(ctx, own, onto, tree)
	case schema.LandMerge:
		return b.write(ctx, b.describe(own), tree, onto, b.Plan.Tip)
	}
	m := b.describe(own)
	m.Trailers = slices.Concat(b.coAuthors(own), m.Trailers)
	return b.write(ctx, m, tree, onto)
}

func (b *branchChange) trailers() []string { return []string{schema.TaskTrailer + string(b.Task)} }

// describe makes the task's title the subject, and lists the subjects of its commits.
func (b *branchChange) describe(own []logged) message.Message {
	const mostListed = 30
	m := message.Message{Summary: b.Title, IsTitle: true, Own: b.Options.Message, Trailers: b.trailers()}
	for _, commit := range own[:min(len(own), mostListed)] {
		if len(own) > 1 || commit.subject() != b.Title {
			m.Details = append(m.Details, "* "+commit.subject())
		}
	}
	if more := len(own) - mostListed; more > 0 {
		m.Details = append(m.Details, fmt.Sprintf("* and %d more", more))
	}
	return m
}

// coAuthors keeps the credit that a squash would take from the other authors of the commits.
func (b *branchChange) coAuthors(own []logged) []string {
	var trailers []string
	for _, commit := range own {
		address := "<" + commit.email + ">"
		trailer := schema.OneLine("Co-authored-by: " + commit.name + " " + address)
		if !strings.HasSuffix(string(b.Options.Author), address) && !slices.Contains(trailers, trailer) {
			trailers = append(trailers, trailer)
		}
	}
	return trailers
}

// pick is a commit of the branch, and the tree that its copy gets.
type pick struct {
	logged
	tree repo.Hash
}

// rebase copies the commits, each with its author and its message. The last copy gets the final tree, and so whatever
// the hooks or the branch's merges have changed.
func (b *branchChange) rebase(ctx context.Context, own []logged, onto, final repo.Hash) (repo.Hash, error) {
	picks, err := b.replayEach(ctx, own, onto)
	if err != nil {
		return "", err
	}
	if len(picks) == 0 {
		return b.write(ctx, b.describe(nil), final, onto)
	}
	picks[len(picks)-1].tree = final
	tip := onto
	for _, p := range picks {
		text, err := b.text(ctx, message.Message{Summary: b.Title, IsTitle: true, Own: p.message, Trailers: b.trailers()})
		if err != nil {
			return "", fmt.Errorf("commit %.10s: %w", p.hash, err)
		}
		original := repo.Authorship{Name: p.name, Email: p.email, Date: p.date}
		tip, err = repo.CommitTreeFor(ctx, b.Git, repo.Commit{Tree: p.tree, Parents: []repo.Hash{tip}}, b.Options.Author, original, text)
		if err != nil {
			return "", err
		}
	}
	return tip, nil
}

// replayEach leaves out a commit whose changes the base has already.
func (b *branchChange) replayEach(ctx context.Context, own []logged, onto repo.Hash) ([]pick, error) {
	tree, err := b.treeOf(onto)
	if err != nil {
		return nil, err
	}
	var picks []pick
	for _, commit := range own {
		if len(commit.parents) == 0 {
			return nil, fmt.Errorf("commit %.10s has no parent, so it cannot be rebased; land with --squash or --merge", commit.hash)
		}
		replayed, err := b.replayCommits(ctx, tree, commit.parents[0], commit.hash)
		if err != nil {
			return nil, err
		}
		if !replayed.clean {
			what := fmt.Sprintf("commit %.10s of branch %s", commit.hash, b.Plan.Branch)
			return nil, &ConflictError{What: what, Base: b.Base, Files: replayed.conflicts, OnlyByCommit: true}
		}
		next, err := b.keepBoardFiles(onto, replayed.tree)
		if err != nil {
			return nil, err
		}
		if next != tree {
			picks = append(picks, pick{logged: commit, tree: next})
		}
		tree = next
	}
	return picks, nil
}
