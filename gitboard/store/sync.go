package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// SyncOptions says what Sync does besides its defaults.
type SyncOptions struct {
	Author schema.Person
	// All includes the files that wait on another branch.
	All bool
	// Onto is a branch that takes the files in place of the board branch. They then wait on it.
	Onto schema.Branch
	// NoVerify skips git's pre-push hook.
	NoVerify bool
}

// Synced says what Sync did.
type Synced struct {
	// Target is the branch that was pushed to, and Commit its tip.
	Target   string    `json:"target"`
	Commit   repo.Hash `json:"commit"`
	Sent     int       `json:"sent"`
	Received int       `json:"received"`
	LeftOut  int       `json:"leftOut"`
	// SentLayout is true if a commit of this tool's own that changed the layout went along.
	SentLayout bool `json:"sentLayout"`
	// PullDue is true if the local board branch lacks commits of its upstream.
	PullDue bool `json:"pullDue"`
	// NotesProblem says why the remote did not take the session pointers.
	NotesProblem string `json:"notesProblem,omitempty"`
}

const maxSyncAttempts = 20

// syncer is one run of Sync.
type syncer struct {
	*Store
	SyncOptions
	// upstream has no Remote in a repository with none: then the local board branch takes the files.
	upstream, target repo.Upstream
	result           Synced
}

// remoteState is what a fetch saw. A push that fails while this changes has lost a race.
type remoteState struct{ board, target, notes repo.Hash }

// Sync fetches the board, and pushes the unsent files and the notes without touching a checkout.
func (s *Store) Sync(ctx context.Context, options SyncOptions) (Synced, error) {
	ctx, unlock, err := s.lockCommits(ctx)
	if err != nil {
		return Synced{}, err
	}
	defer unlock()
	_ = s.settleCommit(ctx) // with the lock held, no later step can; Commit reports a failure
	y := &syncer{Store: s, SyncOptions: options}
	if err := y.chooseTarget(); err != nil {
		return Synced{}, err
	}
	known, err := s.repo.Resolve(y.upstream.Tracking)
	if err != nil {
		return Synced{}, err
	}
	var failure error
	var before remoteState
	for attempt := range maxSyncAttempts {
		state, err := y.fetch(ctx)
		switch {
		case err == nil && (attempt == 0 || state != before || lostToLock(failure)):
			before = state
			failure = y.push(ctx, state)
		case lostToLock(err):
			failure = err
		default:
			return y.finish(ctx, known, cmp.Or(err, failure))
		}
		if failure == nil {
			break
		}
		select { // so that those who lost do not collide again
		case <-time.After(rand.N(time.Duration(attempt+1) * 20 * time.Millisecond)):
		case <-ctx.Done():
		}
	}
	return y.finish(ctx, known, failure)
}

// lostToLock spots a writer who was still at work, so that a fetch could not see their commit yet.
func lostToLock(err error) bool {
	return err != nil && strings.Contains(err.Error(), "cannot lock ref")
}

func (y *syncer) chooseTarget() error {
	upstream, hasRemote := y.repo.Upstream(y.Branch)
	other := y.Onto != "" && y.Onto != y.Branch
	remotes := y.repo.Remotes()
	switch {
	case other && (strings.HasPrefix(string(y.Onto), "refs/") || strings.HasPrefix(string(y.Onto), string(upstream.Remote)+"/")):
		return fmt.Errorf("give --branch a branch's own name, without refs/heads/ or %s/", upstream.Remote)
	case !hasRemote && len(remotes) > 0:
		return fmt.Errorf("branch %s tracks no remote, and none is called origin; run `git push -u %s %[1]s`", y.Branch, remotes[0])
	case !hasRemote && other:
		return errors.New("there is no remote to push that branch to; add one with `git remote add origin URL`")
	case !hasRemote:
		upstream.Tracking = repo.BranchRef(y.Branch)
	case upstream.Tracking == "":
		upstream.Tracking = repo.UsualTrackingRef(upstream.Remote, upstream.Branch)
	}
	y.upstream = upstream
	y.target = upstream
	if other {
		remote := upstream.Remote
		branch := y.Onto
		y.target = repo.Upstream{Remote: remote, Branch: branch, Tracking: cmp.Or(y.repo.TrackingRef(remote, branch), repo.UsualTrackingRef(remote, branch))}
	}
	y.result.Target = y.target.Tracking.Short()
	return nil
}

func (y *syncer) fetch(ctx context.Context) (state remoteState, err error) {
	remote := y.upstream.Remote
	if remote == "" {
		if state.board, err = y.repo.Resolve(y.upstream.Tracking); state.board == "" && err == nil {
			err = fmt.Errorf("branch %s has no commit yet; run `kangentic commit` on it", y.Branch)
		}
		state.target = state.board
		return state, err
	}
	if state.board, err = y.repo.FetchBranch(ctx, remote, y.upstream.Branch, y.upstream.Tracking, notes.Refspec(remote)); err != nil {
		return state, err
	}
	if state.board == "" {
		if known, _ := y.repo.Resolve(y.upstream.Tracking); known != "" { // this only chooses a message
			return state, fmt.Errorf("branch %s has gone from %s; if it was renamed, run `git fetch --prune` and `git remote set-head %[2]s --auto`",
				y.upstream.Branch, remote)
		}
		// Making it here would either publish the person's code or start a history unrelated to it.
		return state, fmt.Errorf("%s has no branch %s yet; run `kangentic commit` and `git push -u %[1]s %[2]s` once", remote, y.upstream.Branch)
	}
	state.target = state.board
	if y.target != y.upstream {
		if state.target, err = y.repo.FetchBranch(ctx, remote, y.target.Branch, y.target.Tracking); err != nil {
			return state, err
		}
	}
	state.notes, err = y.repo.Resolve(notes.FetchedRef(remote))
	return state, err
}

// errNotesRefused is a failure that leaves the tasks shared. Some hosts take no notes at all.
var errNotesRefused = errors.New("the remote refused the notes")

func (y *syncer) push(ctx context.Context, state remoteState) error {
	local, err := y.repo.Resolve(repo.BranchRef(y.Branch))
	if err != nil {
		return err
	}
	onto := cmp.Or(state.target, state.board)
	built, err := y.build(ctx, onto, local)
	if err != nil {
		return err
	}
	notesErr, err := y.publish(ctx, onto, built.tip)
	if err != nil {
		return errors.Join(err, y.unpack(ctx, built.parcel))
	}
	before, _ := y.repo.Lookup(onto, schema.LayoutFile) // both commits have been read
	after, _ := y.repo.Lookup(built.tip, schema.LayoutFile)
	y.result.SentLayout = y.result.SentLayout || before != after
	sent, err := y.eventsAdded(ctx, onto, built.tip)
	y.result.Commit = built.tip
	y.result.LeftOut = built.leftOut
	y.result.Sent = y.result.Sent + sent
	if err == nil && y.upstream.Remote != "" && y.target == y.upstream && local == built.parent && local != built.tip {
		_ = y.repo.FastForward(ctx, y.Branch, built.tip) // if git will not, finish says that a pull is due
	}
	return cmp.Or(err, notesErr)
}

func (y *syncer) publish(ctx context.Context, onto, tip repo.Hash) (notesErr, err error) {
	remote := y.target.Remote
	branch := repo.BranchRef(y.target.Branch)
	if remote == "" {
		if tip == onto {
			return nil, nil
		}
		return nil, y.repo.FastForward(ctx, y.Branch, tip)
	}
	refs := map[repo.Ref]repo.Hash{}
	if tip != onto {
		refs[branch] = tip
	}
	if merged, err := notes.Merge(ctx, y.repo, remote, y.Author); err != nil {
		notesErr = fmt.Errorf("%w: %w", errNotesRefused, err)
	} else if merged != "" {
		refs[notes.Ref] = merged
	}
	if len(refs) == 0 {
		return notesErr, nil
	}
	refused, err := y.repo.Push(ctx, remote, refs, !y.NoVerify)
	if refused[branch] != nil && refused[notes.Ref] != nil && strings.Contains(refused[branch].Error(), "pre-receive") {
		// That hook answers for the whole push, and may only mind the notes.
		notesErr = fmt.Errorf("%w: %w", errNotesRefused, refused[notes.Ref])
		refused, err = y.repo.Push(ctx, remote, map[repo.Ref]repo.Hash{branch: tip}, !y.NoVerify)
	}
	switch {
	case repo.ExitCode(err) == 1 && !y.NoVerify: // git exits with 128 when it cannot reach the remote
		return nil, fmt.Errorf("%w (if your pre-push hook refused, --no-verify skips it)", err)
	case err != nil:
		return nil, err
	case refused[branch] != nil:
		return nil, fmt.Errorf("%s refused the push to %s: %w; if that branch is protected, use `kangentic sync --branch NAME`",
			remote, y.target.Branch, refused[branch])
	case refused[notes.Ref] != nil:
		notesErr = fmt.Errorf("%w: %w", errNotesRefused, refused[notes.Ref])
	}
	// Git has moved the tracking ref, unless no refspec maps it.
	if tracked, err := y.repo.Resolve(y.target.Tracking); err != nil || tip == onto || tracked != onto && tracked != "" {
		return notesErr, err
	} else if err := y.repo.UpdateRef(ctx, y.target.Tracking, tip, tracked, "sync"); err != nil {
		return nil, err
	}
	return notesErr, nil
}

// finish reports on the whole run. known is the upstream's tip from before it.
func (y *syncer) finish(ctx context.Context, known repo.Hash, failure error) (Synced, error) {
	if errors.Is(failure, errNotesRefused) {
		y.result.NotesProblem = failure.Error()
	} else if failure != nil {
		return y.result, fmt.Errorf("%w; your changes are safe in this clone", failure)
	}
	tip, err := y.repo.Resolve(y.upstream.Tracking)
	if err != nil {
		return y.result, err
	}
	y.result.Received, err = y.eventsAdded(ctx, known, tip)
	if y.target == y.upstream {
		y.result.Received = max(y.result.Received-y.result.Sent, 0)
	}
	local, localErr := y.repo.Resolve(repo.BranchRef(y.Branch))
	if err = cmp.Or(err, localErr); err != nil || local == "" {
		return y.result, err
	}
	divergence, err := y.repo.Compare(local, tip)
	y.result.PullDue = divergence.Behind > 0
	return y.result, err
}

// eventsAdded counts the events of the change files that one commit has and an earlier one lacks.
func (s *Store) eventsAdded(ctx context.Context, before, after repo.Hash) (count int, err error) {
	old, oldErr := s.repo.Lookup(before, schema.ChangesDir)
	now, nowErr := s.repo.Lookup(after, schema.ChangesDir)
	if err := cmp.Or(oldErr, nowErr); err != nil || old == now {
		return 0, err
	}
	changed, err := s.repo.DiffTrees(old.Hash, now.Hash)
	if err != nil {
		return 0, err
	}
	err = s.locked(ctx, func(v *view) error {
		count = 0
		for name, blob := range changed {
			if blob != "" {
				count += v.cache.file(schema.ChangePath(schema.ChangesDir + "/" + name)).events
			}
		}
		return nil
	})
	return count, err
}
