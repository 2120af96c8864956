package githooks

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/githook"
	"kangentic/hooks/internal/notify"
	"kangentic/hooks/internal/open"
	"kangentic/hooks/internal/policy"
	"kangentic/schema"
	"kangentic/worktrees"
)

// RunGitHook is kangentic's part of a git hook. After a pull it says what arrived, and applies or
// announces a new layout. It never takes the board's lock, which whatever ran git may be holding.
func RunGitHook(ctx context.Context, dir string, call githook.Call, notices notify.Sink) error {
	if os.Getenv("KANGENTIC_HOOKS") == "0" {
		return nil
	}
	r, err := repo.Open(dir)
	if errors.Is(err, repo.ErrNotARepository) {
		return nil
	}
	if err != nil {
		return err
	}
	defer r.Close()
	if worktrees.Owner(r) != "" || !calledFor(r) {
		return nil
	}
	// A partial clone would otherwise fetch whatever it lacks.
	if err := os.Setenv("GIT_NO_LAZY_FETCH", "1"); err != nil {
		return err
	}
	pull, err := githook.Detect(ctx, r, call)
	if pull == nil || err != nil {
		return err
	}
	if err := followPull(ctx, r, pull, notices); !errors.Is(err, layout.ErrNoBoard) {
		return err
	}
	return nil
}

// calledFor is false when git was pointed at another repository than the one around its working tree.
func calledFor(r *repo.Repo) bool {
	named, err := os.Stat(os.Getenv("GIT_DIR"))
	if err != nil {
		return true
	}
	found, err := os.Stat(r.GitDir)
	return err == nil && os.SameFile(named, found)
}

func followPull(ctx context.Context, r *repo.Repo, pull *githook.Pull, notices notify.Sink) error {
	// This recovers from no crash, as a command would: git is waiting.
	loaded, err := open.LoadRepo(ctx, r, open.Options{OnNotice: notices.Tell})
	if err != nil {
		return err
	}
	p := open.Assemble(loaded.Parts, policy.Person()) // auto-apply is the person's standing order
	defer p.Close()
	if err := p.Consent.AutoApply(); err != nil {
		return err
	}
	if pull.Layout {
		if err := p.Consent.ApplyPulled(); err != nil {
			return err
		}
		if !pull.Announced {
			p.Consent.MentionLayout()
			mentionUpstreamLayout(p)
		}
	}
	news, err := readArrivals(p, pull.Added)
	news.tell(p)
	return err
}

// arrivals is teammates' events, oldest first.
type arrivals struct {
	events []schema.Event
	// partial is true if there was too much to read while git waits.
	partial bool
}

// mentionUpstreamLayout is for a branch that has taken in the board branch's new
// layout before the local board branch has. That makes nothing pending.
func mentionUpstreamLayout(p *open.Rooms) {
	layoutAt := func(ref repo.Ref) repo.Hash {
		tip, _ := p.Repo.Resolve(ref)
		file, _ := p.Repo.Lookup(tip, schema.LayoutFile)
		return file.Hash
	}
	board := p.Layout.Branch
	upstream, _ := p.Repo.Upstream(board)
	if shared := layoutAt(upstream.Tracking); !p.Layout.Pending && shared == layoutAt(repo.Head) && shared != layoutAt(repo.BranchRef(board)) {
		if current, _ := p.Repo.CurrentBranch(); current != board {
			p.Notices.Infof("%s has changed on %s; pull branch %s to take it.", schema.LayoutFile, upstream.Tracking.Short(), board)
		}
	}
}

func readArrivals(p *open.Rooms, added map[schema.ChangePath]repo.Hash) (news arrivals, err error) {
	if err := dropKnown(p, added); err != nil {
		return news, err
	}
	budget := 128 << 10
	// Paths sort by date.
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(added))) {
		data, err := p.Repo.Blob(added[path], schema.MaxChangeFileBytes)
		if err != nil {
			continue // every command names a file that cannot be read
		}
		if len(data) > budget {
			news.partial = !bytes.Contains(data, []byte(p.Clone.ID))
			if news.partial {
				break
			}
			continue
		}
		budget -= len(data)
		events, _ := schema.ReadChangeFile(data)
		news.events = append(news.events, slices.DeleteFunc(events, func(e schema.Event) bool { return e.Clone == p.Clone.ID })...)
	}
	slices.SortStableFunc(news.events, func(a, b schema.Event) int { return a.At.Compare(b.At) })
	return news, nil
}

// dropKnown leaves out what came from the local board branch, which is no news on another branch.
func dropKnown(p *open.Rooms, added map[schema.ChangePath]repo.Hash) error {
	if current, err := p.Repo.CurrentBranch(); current == p.Layout.Branch || len(added) == 0 || err != nil {
		return err
	}
	tip, err := p.Repo.Resolve(repo.BranchRef(p.Layout.Branch))
	if err != nil {
		return err
	}
	folder, err := p.Repo.Lookup(tip, schema.ChangesDir)
	if !folder.IsTree() {
		return err
	}
	known, err := p.Repo.DiffTrees("", folder.Hash)
	for name := range known {
		delete(added, schema.ChangePath(schema.ChangesDir+"/"+name))
	}
	return err
}

func (a arrivals) tell(p *open.Rooms) {
	const listed = 5
	count := gitboard.Count(len(a.events), "board change")
	switch {
	case a.partial:
		p.Notices.Infof("Many board changes arrived; `kangentic log` lists them.")
	case len(a.events) > listed:
		p.Notices.Infof("%s arrived; `kangentic log` lists them. The latest:", count)
	case len(a.events) > 0:
		p.Notices.Infof("%s arrived:", count)
	}
	for _, e := range a.events[max(len(a.events)-listed, 0):] {
		p.Notices.Infof("  %s: %s (%s)", gitboard.Excerpt(e.Title), gitboard.Excerpt(gitboard.Sentence(&e)), gitboard.Excerpt(e.By.Name()))
	}
}
