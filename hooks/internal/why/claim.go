package why

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/work"
	"kangentic/schema"
)

// claim is some work of a task, which may hold the line's commit.
type claim struct {
	task schema.TaskID
	// The work is the commits after fork, up to tip. Either may be unknown.
	fork, tip repo.Hash
	// landing is the zero value if the work has not landed.
	landing OriginLanding
	// began is a time before which none of it was written.
	began time.Time

	reverts, unsure bool
	// formerPath is what the work called the line's file.
	formerPath string
}

func (c *claim) landedWith() repo.Hash { return repo.Hash(c.landing.Commit) }

// claimOn returns the work that wrote a line, or nil. What a commit says of itself counts first, and then the board.
func (s *Service) claimOn(ctx context.Context, line blamed) (*claim, error) {
	found := claimInMessage(line.commit)
	if found == nil {
		var err error
		found, err = s.claimInHistory(ctx, line)
		if found == nil || err != nil {
			return nil, err
		}
	}
	found.formerPath = line.formerPath
	return found, nil
}

func claimInMessage(c *commit) *claim {
	if id, found := c.named(schema.RevertTrailer); found {
		return &claim{task: id, reverts: true}
	}
	if id, found := c.named(schema.TaskTrailer); found {
		return &claim{task: id, landing: OriginLanding{Commit: schema.CommitID(c.hash)}}
	}
	return nil
}

func (s *Service) claimInHistory(ctx context.Context, line blamed) (*claim, error) {
	later, err := s.descentOf(ctx, line.commit.hash, line.top)
	if err != nil {
		return nil, err
	}
	claims, err := s.claims(ctx)
	if err != nil {
		return nil, err
	}
	claims = nearestFirst(claims, later)
	if at := slices.IndexFunc(claims, func(c claim) bool { return c.holds(line.commit.hash, later) }); at >= 0 {
		return &claims[at], nil
	}
	for _, merge := range later.merges {
		merged, err := s.commit(ctx, merge.hash)
		if err != nil {
			return nil, err
		}
		if found := claimInMessage(&merged); found != nil {
			return found, nil
		}
	}
	// What is left is a rebase or a fast-forward, which does not show where it begins. Only the next can hold the commit.
	at := slices.IndexFunc(claims, func(c claim) bool { return c.landing.Commit != "" && c.landing.How != schema.BySquash })
	if at < 0 {
		return nil, nil
	}
	return s.claimInSeries(ctx, line.commit, later, &claims[at])
}

// nearestFirst leaves out the work that does not build on the line's commit.
func nearestFirst(claims []claim, later descent) []claim {
	claims = slices.DeleteFunc(claims, func(c claim) bool { return !later.has(c.tip) && !later.has(c.landedWith()) })
	rank := func(c claim) int {
		if later.has(c.tip) {
			return later.rank[c.tip]
		}
		return later.rank[c.landedWith()]
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(rank(a), rank(b)) })
	return claims
}

// holds reports whether the shape of the history shows that a commit is part of the work.
func (c *claim) holds(hash repo.Hash, later descent) bool {
	if later.has(c.tip) && c.fork != "" {
		return !later.has(c.fork)
	}
	// A person's word names only the commit that the base stood at.
	if c.landing.Commit == "" || c.landing.How == schema.ByWord {
		return false
	}
	landsIt := func(m merge) bool { return m.side == c.tip || m.hash == c.landedWith() && m.hash != c.tip }
	return c.landedWith() == hash || slices.ContainsFunc(later.merges, landsIt)
}

// claimInSeries returns c, if a commit before its landing is one of its own, or likely to be.
func (s *Service) claimInSeries(ctx context.Context, line *commit, later descent, c *claim) (*claim, error) {
	_, tipErr := s.Repo.Commit(c.tip)
	isRebased := !later.has(c.tip)
	switch {
	case isRebased && c.tip != "" && tipErr == nil:
		originals, err := s.log(ctx, string(c.tip), "^"+string(line.hash))
		if err != nil || !slices.ContainsFunc(originals, line.isCopyOf) {
			return nil, err
		}
		return c, nil
	case c.landing.How == schema.ByWord || !isRebased && c.fork != "":
		return nil, nil
	case !isRebased:
		// This clone's reflog may know where the base stood.
		ends, err := s.Changes.Ends(ctx, string(c.task))
		if err == nil && ends.To == c.tip && !ends.Partial {
			if later.has(ends.From) {
				return nil, nil
			}
			return c, nil
		}
	}
	if !later.has(c.landedWith()) {
		return nil, nil
	}
	last, err := s.commit(ctx, c.landedWith())
	if err != nil {
		return nil, err
	}
	const oneRebase = time.Minute
	copiedTogether := last.committer == line.committer && last.committed.Sub(line.committed).Abs() <= oneRebase
	if len(last.parents) > 1 || line.author != last.author || line.written.Before(c.began) || isRebased && !copiedTogether {
		return nil, nil
	}
	c.unsure = true
	return c, nil
}

// claims lists every landing that the board has ever recorded, and then the work that git shows now.
func (s *Service) claims(ctx context.Context) ([]claim, error) {
	var claims []claim
	var questions []work.Question
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		asker := s.Work.On(b)
		for _, id := range slices.Collect(b.IDs("")) {
			task := b.Task(id)
			if task == nil {
				continue
			}
			claims = append(claims, recordedLandings(task)...)
			if card := task.Card; card.Branch != "" {
				questions = append(questions, asker.Ask(&card))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	answers, err := s.Work.Answer(ctx, questions...)
	s.Notices.Warn(err) // the record may still tell
	for i := range answers {
		if a := &answers[i]; a.State != schema.WorkNone && a.State != schema.WorkUnknown && !a.Recorded {
			claims = append(claims, claimOf(a))
		}
	}
	return claims, nil
}

func claimOf(a *work.Answer) claim {
	c := claim{task: a.Card.ID, tip: a.Tip, began: a.Card.CreatedAt.Truncate(time.Second)}
	if a.State == schema.WorkLanded {
		c.landing = OriginLanding{Commit: schema.CommitID(a.Commit), Base: a.Base.Name, How: a.How}
	}
	if start := cmp.Or(a.Since, a.Fork); start != a.Tip {
		c.fork = start
	}
	if seen := a.Card.Work.Seen; c.fork == "" && repo.Hash(seen.Tip) == a.Tip && !seen.IsEmpty() {
		c.fork = repo.Hash(seen.Fork)
	}
	return c
}

// recordedLandings goes by the events, since a card forgets a landing when it is started again.
func recordedLandings(task *gitboard.Task) []claim {
	var claims []claim
	forks := map[schema.CommitID]repo.Hash{}
	for _, e := range task.Events {
		if (e.Kind == schema.BranchSeen || e.Kind == schema.Moved) && e.Tip != "" && e.Commit != e.Tip {
			forks[e.Tip] = repo.Hash(e.Commit)
		}
	}
	for _, e := range task.Events {
		if e.Kind == schema.Landed && e.Commit != "" {
			claims = append(claims, claim{
				task:    task.ID,
				fork:    forks[e.Tip],
				tip:     repo.Hash(e.Tip),
				landing: OriginLanding{Commit: e.Commit, Base: e.Base, How: e.How},
				began:   task.CreatedAt.Truncate(time.Second),
			})
		}
	}
	return claims
}
