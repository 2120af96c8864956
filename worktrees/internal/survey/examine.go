package survey

import (
	"context"
	"slices"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
)

// examiner answers questions about one base from its commits.
type examiner struct {
	git     *repo.Repo
	baseTip repo.Hash
	graph   graph
	history *history
}

// examine settles every subject.
func examine(ctx context.Context, git *repo.Repo, baseTip repo.Hash, subjects []*subject) error {
	if len(subjects) == 0 {
		return nil
	}
	defer git.Close() // a partial clone may have fetched a pack
	e := &examiner{git: git, baseTip: baseTip}
	if err := e.chooseTips(ctx, subjects); err != nil {
		return err
	}
	if err := e.settle(ctx, subjects); err != nil {
		return err
	}
	return e.checkOwnCopies(ctx, subjects)
}

// settle judges the subjects' tips. Each step settles what it can, and leaves the rest to the next and costlier one.
func (e *examiner) settle(ctx context.Context, subjects []*subject) error {
	steps := []func(context.Context, []*subject) error{e.checkRecords, e.findForks, e.judgeMerged, e.searchHistory}
	for _, step := range steps {
		if err := step(ctx, subjects); err != nil {
			return err
		}
		subjects = unsettled(subjects)
	}
	return nil
}

func (e *examiner) chooseTips(ctx context.Context, subjects []*subject) (err error) {
	var hashes []repo.Hash
	for _, sub := range subjects {
		hashes = append(hashes, sub.local, sub.fetched)
		for _, id := range commitsIn(sub.record) {
			hashes = append(hashes, repo.Hash(id))
		}
	}
	e.graph, err = readGraph(ctx, e.git, e.baseTip, hashes)
	if err != nil {
		return err
	}
	for _, sub := range subjects {
		sub.Tip = e.tipOf(sub)
	}
	return nil
}

// tipOf picks the newest of a branch's tips: the local one, the fetched one, and those that the board records.
func (e *examiner) tipOf(sub *subject) repo.Hash {
	tip := e.graph.newer(sub.local, sub.fetched)
	seen := sub.record.Seen
	seenTip := repo.Hash(seen.Tip)
	switch {
	case seenTip == "" || seen.IsEmpty():
		if tip == "" {
			return repo.Hash(sub.record.Landing.Tip)
		}
		return tip
	case seen.Clone == sub.clone && sub.Local:
		return tip // the branch itself is the later word, even after a reset
	case e.graph.has(seenTip):
		return e.graph.newer(tip, seenTip)
	case tip != "" && e.graph.times[tip] > seen.At.Unix():
		return tip
	}
	return seenTip
}

// checkRecords settles the subjects whose recorded landing counts here and covers all their work.
func (e *examiner) checkRecords(ctx context.Context, subjects []*subject) (err error) {
	var trailers map[schema.TaskID]bool
	for _, sub := range subjects {
		landing := sub.record.Landing
		if landing.Commit == "" || e.baseTip == "" {
			continue
		}
		isOwnWord := landing.How == schema.ByWord && landing.Clone == sub.clone && e.isLandingForBase(sub)
		isHeld := e.graph.inBase(repo.Hash(landing.Commit))
		if !isHeld && !isOwnWord && trailers == nil {
			trailers, err = tasksInTrailers(ctx, e.git, e.baseTip)
			if err != nil {
				return err
			}
		}
		sub.recordCounts = isHeld || isOwnWord || trailers[sub.task]
		switch {
		case !e.landingCovers(sub):
		case !sub.recordCounts:
			sub.Awaited = true
		case isOwnWord && !isHeld:
			// The base has been rewritten since, so teammates need another commit to go by.
			sub.land(branches.LastCodeChange(e.git, e.baseTip), schema.ByWord)
		default:
			sub.landAsRecorded()
		}
	}
	return nil
}

// isLandingForBase reports whether a recorded landing was in a subject's base, or in a task's branch that has landed there.
func (e *examiner) isLandingForBase(sub *subject) bool {
	landing := sub.record.Landing
	if landing.Base == sub.base {
		return true
	}
	inherited := sub.record.Inherited
	return e.graph.inBase(repo.Hash(inherited.Commit)) && e.graph.leadsTo(repo.Hash(landing.Commit), repo.Hash(inherited.Tip))
}

// landingCovers reports whether a branch has gained no commit since its recorded landing.
func (e *examiner) landingCovers(sub *subject) bool {
	landing := sub.record.Landing
	landed := repo.Hash(landing.Tip)
	switch {
	case sub.Tip == "" || sub.Tip == landed || e.graph.leadsTo(sub.Tip, landed):
		return true
	case !e.graph.has(sub.Tip):
		return false // a teammate has seen newer work
	case e.graph.inBase(sub.Tip):
		return !sub.Local && !e.graph.has(landed) // a stale copy; else the tip itself is the better record
	case e.graph.leadsTo(landed, sub.Tip):
		return false
	case landed == "":
		return e.graph.times[sub.Tip] <= landing.At.Unix()
	}
	// The branch was rewritten, or this clone lacks the tip that landed. A copy that was pushed before is only stale.
	if sub.Tip != sub.fetched {
		return false
	}
	if e.graph.has(landed) {
		return e.graph.times[sub.Tip] < e.graph.times[landed]
	}
	return e.graph.times[sub.Tip] <= landing.At.Unix()
}

// findForks finds where each subject's work leaves the base, and settles those for which there is no such place.
func (e *examiner) findForks(ctx context.Context, subjects []*subject) error {
	forks, err := e.forksOf(ctx, subjects)
	if err != nil {
		return err
	}
	e.history, err = readHistory(ctx, e.git, e.graph, e.baseTip, slices.Concat(forks...))
	if err != nil {
		return err
	}
	for i, sub := range subjects {
		switch {
		case slices.Contains(forks[i], e.baseTip):
			sub.Fork = e.baseTip
		case len(forks[i]) > 0:
			sub.Fork = e.history.newest(forks[i])
		case sub.Tip == "" && sub.record.Seen.IsEmpty() && !sub.Awaited && !sub.isDenied():
			sub.State = schema.WorkNone
		case e.graph.has(sub.Tip) && e.baseTip != "":
			sub.State = schema.WorkOpen // the two share no history here
			sub.Ahead = len(sub.own)
		default:
			sub.State = schema.WorkUnknown
		}
		e.leaveOutLanded(sub)
	}
	return nil
}

// forksOf lists, for each subject, the commits of the base that its work builds on. It also fills in their own commits.
func (e *examiner) forksOf(ctx context.Context, subjects []*subject) ([][]repo.Hash, error) {
	forks := make([][]repo.Hash, len(subjects))
	var forkless []int
	var times []time.Time
	for i, sub := range subjects {
		seen := sub.record.Seen
		switch {
		case e.graph.has(sub.Tip):
			sub.own, forks[i] = e.graph.below(sub.Tip)
		case sub.Tip != repo.Hash(seen.Tip) || seen.Patch == "":
		case e.graph.inBase(repo.Hash(seen.Fork)):
			forks[i] = []repo.Hash{repo.Hash(seen.Fork)}
		case sub.Awaited:
			forkless = append(forkless, i)
			times = append(times, seen.At)
		}
	}
	if len(forkless) == 0 {
		return forks, nil
	}
	standIn, err := forkBefore(ctx, e.git, e.baseTip, slices.MinFunc(times, time.Time.Compare))
	for _, i := range forkless {
		forks[i] = []repo.Hash{standIn}
	}
	return forks, err
}

// leaveOutLanded sets Since for a branch that goes on from work which was squashed or rebased into the base.
func (e *examiner) leaveOutLanded(sub *subject) {
	var candidates []schema.CommitID
	if sub.recordCounts {
		candidates = append(candidates, sub.record.Landing.Tip)
	}
	if inherited := sub.record.Inherited; e.graph.inBase(repo.Hash(inherited.Commit)) {
		candidates = append(candidates, inherited.Tip)
	}
	for _, id := range candidates {
		since := repo.Hash(id)
		if sub.isSettled() || !e.graph.leadsTo(since, sub.Tip) {
			continue
		}
		landed, forks := e.graph.below(since)
		// A branch that has taken the base in since then builds on the squash itself.
		if slices.Contains(forks, sub.Fork) {
			sub.Since = since
			sub.own = slices.DeleteFunc(sub.own, func(c *commit) bool { return slices.Contains(landed, c) })
			return
		}
	}
}

// countBehind does not count a base that has gained only board changes, as each sync makes some.
func (e *examiner) countBehind(sub *subject) error {
	if sub.Fork == e.baseTip {
		return nil
	}
	onlyBoard, err := branches.OnlyBoardDiffers(e.git, sub.Fork, e.baseTip)
	if err != nil || onlyBoard {
		return err
	}
	sub.Behind = e.history.countAfter(sub.Fork)
	return nil
}
