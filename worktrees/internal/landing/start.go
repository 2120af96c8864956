package landing

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
	"kangentic/worktrees/internal/report"
)

// start is where the base stood as a try began. local or fetched may be empty.
type start struct {
	local, fetched repo.Hash
	// onto holds both.
	onto repo.Hash
}

func (l *Lander) start(ctx context.Context) (start, error) {
	fetched, err := l.fetch(ctx)
	if err != nil {
		return start{}, err
	}
	if err := l.Options.Fetched(ctx); err != nil {
		return start{}, err
	}
	local, err := branches.Tip(l.Git, l.Base)
	if err != nil {
		return start{}, err
	}
	from := start{local: local, fetched: fetched}
	switch {
	case local == "" && fetched == "":
		return from, fmt.Errorf("the task's base %q is neither here nor on the remote; "+
			"create it, or give the task another with %s", l.Base, schema.OpEdit.On(l.Task).With("base", "NAME"))
	case local == "" || l.Options.Via == schema.LandPR:
		from.onto = fetched
	case fetched == "":
		from.onto = local
	default:
		from.onto, err = l.join(ctx, local, fetched)
	}
	return from, err
}

// fetch returns the upstream's tip. Only a landing that stays in this clone goes on without the remote.
func (l *Lander) fetch(ctx context.Context) (repo.Hash, error) {
	upstream := l.upstream()
	if upstream.Remote != "" {
		l.Options.Progress(Fetching)
	}
	if l.Options.Via == schema.LandLocal {
		fetcher := branches.Fetcher{Git: l.Git, Notify: l.Notify}
		return fetcher.Fetch(ctx, upstream)
	}
	if upstream.Remote == "" {
		return "", schema.Errorf("%s has no remote to land on; add one with `git remote add origin URL`, "+
			"or land in this clone alone with --local", l.Base)
	}
	tip, err := l.fetchFirmly(ctx)
	if err != nil {
		return "", l.untouched(fmt.Errorf("%w; try again when %s answers", err, upstream.Remote))
	}
	if tip == "" {
		return "", schema.Errorf("%s has no branch %s; push it once with `git push -u %[1]s %[3]s`, "+
			"or land in this clone alone with --local", upstream.Remote, upstream.Branch, l.Base)
	}
	return tip, nil
}

// fetchFirmly tries again if another fetch in this clone, such as a sync's, gets in its way.
func (l *Lander) fetchFirmly(ctx context.Context) (tip repo.Hash, err error) {
	upstream := l.upstream()
	for attempt := range MaxTries {
		tip, err = l.Git.FetchBranch(ctx, upstream.Remote, upstream.Branch, upstream.Fetched)
		if !lostToLock(err) {
			break
		}
		pause(ctx, attempt)
	}
	return tip, err
}

// lostToLock spots another writer who was still at work. Git has no exit code for that, so this goes by its words.
func lostToLock(err error) bool {
	if err == nil {
		return false
	}
	text := err.Error()
	return strings.Contains(text, "cannot lock ref") || strings.Contains(text, "index.lock")
}

func pause(ctx context.Context, attempt int) {
	select {
	case <-time.After(time.Duration(attempt+1) * 50 * time.Millisecond):
	case <-ctx.Done():
	}
}

// join returns a commit that holds both tips. Where they have diverged, that is a merge whose first parent is the
// upstream's, so that the team's line of first parents stays whole.
func (l *Lander) join(ctx context.Context, local, fetched repo.Hash) (repo.Hash, error) {
	d, err := l.Git.Compare(local, fetched)
	switch {
	case err != nil:
		return "", err
	case d.Ahead == 0:
		return fetched, nil
	case d.Behind == 0:
		return local, nil
	case d.MergeBase == "":
		return "", fmt.Errorf("%s and %s share no history here; if this clone is shallow, run `git fetch --unshallow`",
			l.Base, l.upstream())
	}
	joined, err := l.objects().merge(ctx, fetched, local)
	if err != nil {
		return "", err
	}
	if !joined.clean {
		return "", schema.Conflict.Errorf("", "your %s conflicts with %s in %s; "+
			"run `git pull` on %[1]s and resolve that first", l.Base, l.upstream(), list(joined.conflicts))
	}
	tree, err := l.objects().keepBoardFiles(fetched, joined.tree)
	if err != nil {
		return "", err
	}
	return l.writer().Write(ctx, repo.Commit{Tree: tree, Parents: []repo.Hash{fetched, local}}, message.Message{
		Summary: fmt.Sprintf("merge the local %s with %s", l.Base, l.upstream()),
	})
}

// nameUnpushed tells of the commits that the push will take along.
func (l *Lander) nameUnpushed(ctx context.Context, from start, result *Result) error {
	if from.local == "" || from.onto == from.fetched {
		return nil
	}
	commits, err := l.objects().log(ctx, []repo.Hash{from.local, "^" + from.fetched}, "--reverse")
	if err != nil {
		return err
	}
	var news []string
	for _, commit := range commits {
		result.AlsoPushed = append(result.AlsoPushed, CommitLine{Commit: commit.hash, Subject: commit.subject()})
		if !l.named[commit.hash] {
			l.named[commit.hash] = true
			news = append(news, fmt.Sprintf("%.10s %q", commit.hash, commit.subject()))
		}
	}
	if len(news) > 0 {
		l.Notify(schema.AboutSharing.Notef("the push takes along %s of your %s that %s lacks: %s",
			report.Commits(len(news)), l.Base, l.upstream(), list(news)))
	}
	return nil
}
