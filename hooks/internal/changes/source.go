package changes

import (
	"cmp"
	"context"
	"fmt"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees"
)

// source is where a task's change lies.
type source struct {
	task *subject
	// from and to are commits. from is empty for work that shares no history with the base, and to if there is no work.
	from, to repo.Hash
	// landed is set if the commits are those of a landing.
	landed repo.Hash
	// checkout stands at to, and has the uncommitted part. It is nil if the change has none.
	checkout *checkout
	gaps     []DiffGap
}

// locate starts where the room work starts to count, so that the diff agrees with the card.
func (s *Service) locate(ctx context.Context, name string) (*source, error) {
	task, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if task.State == schema.WorkUnknown {
		return nil, errNotHere(task)
	}
	src := &source{task: task, from: cmp.Or(task.Since, task.Fork), to: task.Tip}
	if task.State == schema.WorkNone || task.State == schema.WorkLanded {
		src.from = task.Tip
	}
	if err := s.addCheckout(ctx, src); err != nil {
		return nil, err
	}
	hasNewWork := src.from != src.to || src.checkout.isDirty()
	switch {
	case task.State == schema.WorkLanded && !hasNewWork:
		src.checkout = nil
		err = s.locateLanded(ctx, src)
	case task.State == schema.WorkNone && !s.has(src.to):
		src.to = "" // a teammate has recorded an empty branch
	}
	return src, err
}

func errNotHere(task *subject) error {
	if task.Local && task.Fork == "" && task.Card.Work.Seen.Tip == "" {
		return schema.Conflict.Errorf("", "the base %s of task %s is not in this clone; `git fetch` brings it, or name another with %s",
			task.Base.Name, task.shortID, schema.OpEdit.On(schema.TaskID(task.shortID)).With("base", "BRANCH"))
	}
	return schema.Conflict.Errorf("", "the work of task %s, on branch %s, is not in this clone; `git fetch` brings it once it is pushed",
		task.shortID, task.Branch)
}

// addCheckout takes in the task's checkout, if that has the newest commit of the work.
func (s *Service) addCheckout(ctx context.Context, src *source) error {
	task := src.task
	worktree, found, err := s.Worktrees.Lookup(task.Card.ID)
	if err != nil {
		return err
	}
	if !found {
		return s.addRescue(src)
	}
	if task.State == schema.WorkMerging {
		src.gaps = append(src.gaps, DiffGap{Cause: GapMerging})
		return nil
	}
	checkout, err := s.inspect(ctx, worktree.Path)
	if err != nil {
		return fmt.Errorf("cannot read the worktree of task %s: %w", task.shortID, err)
	}
	switch {
	case task.Tip == "" && task.State == schema.WorkNone: // the task works on a checkout as it stands
		src.from = checkout.head
	case worktree.Borrowed && checkout.branch != task.Branch: // the person has gone on to something else there
		return nil
	case !s.leadsTo(task.Tip, checkout.head):
		hasOwnCommits := task.State != schema.WorkLanded && !s.leadsTo(checkout.head, task.Tip)
		if checkout.isDirty() || hasOwnCommits {
			src.gaps = append(src.gaps, DiffGap{Cause: GapElsewhere})
		}
		return nil
	case checkout.head != task.Tip && task.State == schema.WorkLanded && s.leadsTo(checkout.head, task.Commit):
		src.from = checkout.head // it has only taken up the landing
	}
	src.to = checkout.head
	src.checkout = checkout
	src.gaps = append(src.gaps, checkout.gaps...)
	return nil
}

// addRescue names the uncommitted files of a worktree that is gone.
func (s *Service) addRescue(src *source) error {
	rescue, err := worktrees.CurrentRescue(s.Repo, src.task.Card.ID)
	if rescue != "" {
		src.gaps = append(src.gaps, DiffGap{Cause: GapRescued, Rescue: rescue})
	}
	return err
}

// spanOf stores the uncommitted files as git objects, if there are any.
func (s *Service) spanOf(ctx context.Context, src *source) (span DiffSpan, err error) {
	if src.to == "" {
		return DiffSpan{}, nil
	}
	span.From, err = s.treeOf(ctx, src.from)
	if err != nil {
		return DiffSpan{}, err
	}
	if !src.checkout.isDirty() {
		span.To, err = s.treeOf(ctx, src.to)
		return span, err
	}
	span.To, err = s.snapshot(ctx, src.checkout)
	if err != nil {
		return DiffSpan{}, fmt.Errorf("cannot read the uncommitted files of task %s: %w", src.task.shortID, err)
	}
	return span, nil
}

// treeOf returns the empty tree for no commit.
func (s *Service) treeOf(ctx context.Context, hash repo.Hash) (repo.Hash, error) {
	if hash == "" {
		empty, err := s.git(ctx, "mktree")
		return repo.Hash(empty), err
	}
	commit, err := s.Repo.Commit(hash)
	return commit.Tree, err
}

func (s *Service) has(commit repo.Hash) bool {
	if commit == "" {
		return false
	}
	_, err := s.Repo.Commit(commit)
	return err == nil
}

// leadsTo reports whether later is, or builds on, earlier. It is false if this clone lacks either.
func (s *Service) leadsTo(earlier, later repo.Hash) bool {
	if earlier == "" || later == "" {
		return false
	}
	if earlier == later {
		return true
	}
	compared, err := s.Repo.Compare(earlier, later)
	return err == nil && compared.Ahead == 0
}

// Stamp stands for all that a task's diff depends on. It tells cheaply whether to read the diff again.
type Stamp string

// Stamp returns the Stamp that the task's diff would have now. It writes nothing.
func (s *Service) Stamp(ctx context.Context, name string) (Stamp, error) {
	defer s.Repo.Close()
	src, err := s.locate(ctx, name)
	if err != nil {
		return "", err
	}
	return s.stampOf(src), nil
}

func (s *Service) stampOf(src *source) Stamp {
	card := src.task.Card
	review, _ := s.Repo.Resolve(reviewRef(card.ID)) // reading the diff reports a damaged ref
	facts := fmt.Sprintln(card.Title, src.task.Branch, src.task.Base.Name, src.from, src.to, src.landed, src.gaps, review,
		s.marks(card.ID).read())
	if src.checkout != nil {
		facts += fmt.Sprint(src.checkout.files)
	}
	return Stamp(schema.DigestOf(facts))
}
