// Package survey finds out how the work on tasks' branches stands to their bases. It changes nothing but its cache.
//
// One survey answers for any number of tasks with the same few runs of git. An answer that the cache has takes none.
package survey

import (
	"context"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
)

// Question asks whether a base holds a task's work.
type Question struct {
	Task         schema.TaskID
	Branch, Base schema.Branch
	// Record is what the board says. It may be nil.
	Record *gitboard.WorkRecord
	// Clone is this clone, whose own records count for more than a teammate's.
	Clone schema.CloneID
}

// Finding is the answer to a Question.
type Finding struct {
	State schema.WorkState
	// Branch is the name that the branch has now, which differs from the question's after `git branch -m`.
	Branch schema.Branch
	// Local is true if this clone has a branch of that name.
	Local bool
	// Tip is the newest commit of the work that is known, even if this clone lacks it.
	Tip repo.Hash

	// Fork is the newest commit of the base that the work builds on.
	Fork repo.Hash
	// Since is a later commit of the branch, up to which the base holds the work by a squash or a rebase. It may be empty.
	Since repo.Hash
	Patch schema.PatchID
	Size

	// Commit is the commit of the base that holds work which has landed, and How says how that is known.
	Commit repo.Hash
	How    schema.LandedBy
	// Recorded is true if the board's record of the landing counts here, and is all there is to say.
	Recorded bool
	// Awaited is true if the board records a landing of all the work, but the base lacks its commit.
	Awaited bool

	// conflicts are the joined paths of ConflictFiles.
	conflicts string
}

// Size measures what the base lacks of some work. It leaves out change files and attachments.
type Size struct {
	// Ahead counts the commits that the base lacks, and Behind those of the base that the branch lacks.
	Ahead, Behind int
	// Files counts the files that the work changes, and Added and Removed their lines.
	Files, Added, Removed int
}

// start is the commit after which the work that the base lacks begins.
func (f *Finding) start() repo.Hash {
	if f.Since != "" {
		return f.Since
	}
	return f.Fork
}

// fewQuestions is how many are answered quicker by looking each ref up than by listing them all.
const fewQuestions = 4

// surveyor is one run of Run.
type surveyor struct {
	git     *repo.Repo
	resolve func(repo.Ref) (repo.Hash, error)
	// remotes has the default one first.
	remotes   []repo.Remote
	worktrees worktrees
}

// Run returns a finding for each question. It does not fetch.
func Run(ctx context.Context, git *repo.Repo, questions []Question) ([]Finding, error) {
	s := &surveyor{git: git, resolve: git.Resolve, remotes: remotesOf(git), worktrees: worktrees{git: git}}
	if len(questions) > fewQuestions {
		var err error
		s.resolve, err = repo.ResolveMany(ctx, git, branches.RefFolders()...)
		if err != nil {
			return nil, err
		}
	}
	findings := make([]Finding, len(questions))
	subjects := make([]subject, len(questions))
	byBase := map[schema.Branch][]*subject{}
	for i := range questions {
		subjects[i] = newSubject(&questions[i], &findings[i])
		byBase[questions[i].Base] = append(byBase[questions[i].Base], &subjects[i])
	}
	for base, group := range byBase {
		if err := s.answer(ctx, base, group); err != nil {
			return nil, err
		}
	}
	for i := range findings {
		if findings[i].State != schema.WorkLanded && s.worktrees.isMerging(questions[i].Task) {
			findings[i].State = schema.WorkMerging
		}
	}
	return findings, nil
}

func remotesOf(git *repo.Repo) []repo.Remote {
	remotes := git.Remotes()
	if at := slices.Index(remotes, git.DefaultRemote()); at > 0 {
		slices.Reverse(remotes[:at+1])
	}
	return remotes
}

// answer fills in the findings about one base: from the cache, or else by examining the commits.
func (s *surveyor) answer(ctx context.Context, base schema.Branch, subjects []*subject) error {
	baseTip, err := branches.BaseTip(s.git, base)
	if err != nil {
		return err
	}
	cached := loadCache(s.git, base, baseTip)
	var unanswered []*subject
	for _, sub := range subjects {
		known := cached.entries[sub.task]
		if err := s.locate(sub, known.nameOf(sub.asked)); err != nil {
			return err
		}
		if known.answers(sub) {
			*sub.Finding = known.Finding
		} else {
			unanswered = append(unanswered, sub)
		}
	}
	if err := s.followRenames(ctx, unanswered); err != nil {
		return err
	}
	if err := examine(ctx, s.git, baseTip, unanswered); err != nil {
		return err
	}
	cached.save(unanswered)
	return nil
}

// locate finds a subject's branch under a name, here and as it was last fetched.
func (s *surveyor) locate(sub *subject, name schema.Branch) (err error) {
	sub.Branch = name
	if !name.Valid() {
		return nil
	}
	sub.local, err = s.resolve(repo.BranchRef(name))
	if err != nil {
		return err
	}
	sub.Local = sub.local != ""
	for _, ref := range branches.FetchedAs(s.git, s.remotes, name) {
		sub.fetched, err = s.resolve(ref)
		if err != nil || sub.fetched != "" {
			return err
		}
	}
	return nil
}

// subject is a question while it is being answered.
type subject struct {
	*Finding
	task schema.TaskID
	// asked is the branch that the question names.
	asked  schema.Branch
	base   schema.Branch
	record *gitboard.WorkRecord
	clone  schema.CloneID
	// local and fetched are the branch's tips. Either may be empty.
	local, fetched repo.Hash

	// own holds the commits of the work that the base lacks, newest first.
	own []*commit
	// recordCounts is true if the base holds the commit of a recorded landing, whatever the branch has gained since.
	recordCounts bool
	// revert is the commit of the base that took an earlier landing back. Only an awaited landing has one.
	revert repo.Hash
}

func commitsIn(r *gitboard.WorkRecord) [6]schema.CommitID {
	return [...]schema.CommitID{r.Seen.Tip, r.Seen.Fork, r.Landing.Tip, r.Landing.Commit, r.Inherited.Tip, r.Inherited.Commit}
}

// noRecord is only read.
var noRecord gitboard.WorkRecord

func newSubject(q *Question, finding *Finding) subject {
	sub := subject{Finding: finding, task: q.Task, asked: q.Branch, base: q.Base, record: q.Record, clone: q.Clone}
	if sub.record == nil {
		sub.record = &noRecord
	}
	return sub
}

func (s *subject) isSettled() bool { return s.State != "" }

// isDenied reports whether a person has said that the work, as it stands, has not landed.
func (s *subject) isDenied() bool {
	landing := s.record.Landing
	return landing.Denied && (landing.Tip == "" || repo.Hash(landing.Tip) == s.Tip)
}

func (s *subject) land(commit repo.Hash, how schema.LandedBy) {
	s.State = schema.WorkLanded
	s.Commit = commit
	s.How = how
	s.Awaited = false
}

// landAsRecorded is for a subject whose record counts.
func (s *subject) landAsRecorded() {
	s.land(repo.Hash(s.record.Landing.Commit), s.record.Landing.How)
	s.Recorded = true
}

func unsettled(subjects []*subject) []*subject {
	return slices.DeleteFunc(slices.Clone(subjects), (*subject).isSettled)
}
