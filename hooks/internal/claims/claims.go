// Package claims lets workers share out cards with the git remote as their only coordinator.
// A claim is a ref there, and each change to one is a push that names the value which it replaces.
package claims

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

const (
	remotePrefix  = "refs/kangentic/claims/"
	fetchedPrefix = "refs/kangentic/fetched-claims/"
	fileName      = "claim.json"
	maxClaimBytes = 1 << 16
)

// ErrLost means that another worker changed the claim first.
var ErrLost = errors.New("another worker has changed the claim")

// Claim is a worker's hold on a card.
type Claim struct {
	Format int            `json:"format"`
	Task   schema.TaskID  `json:"task"`
	Clone  schema.CloneID `json:"clone"`
	// Arrival is the event that had put the card in its column.
	Arrival schema.EventID `json:"arrival"`
	Expires time.Time      `json:"expires"`

	commit repo.Hash
}

// Book is a remote's claims.
type Book struct {
	Repo   *repo.Repo
	Remote repo.Remote
	Author schema.Person
	// Rules are the team's, since a server may hold every commit to them.
	Rules message.Rules
}

// Fetch returns the claims by task. One that cannot be read counts as long expired.
func (b Book) Fetch(ctx context.Context) (map[schema.TaskID]Claim, error) {
	if err := b.Repo.Mirror(ctx, b.Remote, remotePrefix, fetchedPrefix); err != nil {
		return nil, err
	}
	refs, err := b.Repo.Refs(ctx, fetchedPrefix)
	if err != nil {
		return nil, err
	}
	claims := map[schema.TaskID]Claim{}
	for ref, commit := range refs {
		var claim Claim
		data, _ := b.Repo.ReadFile(commit, fileName, maxClaimBytes)
		_ = json.Unmarshal(data, &claim)
		claim.Task = schema.TaskID(strings.TrimPrefix(string(ref), fetchedPrefix))
		claim.commit = commit
		if claim.Task.Valid() {
			claims[claim.Task] = claim
		}
	}
	return claims, nil
}

// Hold makes a new claim, or renews or takes over one that Fetch or Hold returned. If it fails, it returns claim.
func (b Book) Hold(ctx context.Context, claim Claim, clone schema.CloneID, lease time.Duration) (Claim, error) {
	next := Claim{
		Format:  schema.Format,
		Task:    claim.Task,
		Clone:   clone,
		Arrival: claim.Arrival,
		Expires: time.Now().Add(lease).UTC(),
	}
	commit, err := b.writeCommit(next)
	if err != nil {
		return claim, err
	}
	if err := b.swap(ctx, claim, commit); err != nil {
		return claim, err
	}
	next.commit = commit
	return next, nil
}

func (b Book) writeCommit(claim Claim) (repo.Hash, error) {
	data, err := json.Marshal(claim)
	if err != nil {
		return "", err
	}
	blob, err := b.Repo.WriteBlob(data)
	if err != nil {
		return "", err
	}
	tree, err := b.Repo.WriteTree("", map[string]repo.Hash{fileName: blob})
	if err != nil {
		return "", err
	}
	text := b.Rules.Text(message.Message{Summary: "claim task " + string(claim.Task), BoardOnly: true}, b.Author)
	return b.Repo.WriteCommit(repo.Commit{Tree: tree}, string(b.Author), text)
}

// Release gives a claim up.
func (b Book) Release(ctx context.Context, claim Claim) error { return b.swap(ctx, claim, "") }

func (b Book) swap(ctx context.Context, claim Claim, next repo.Hash) error {
	ref := repo.Ref(remotePrefix + claim.Task)
	pushErr := b.Repo.Swap(ctx, b.Remote, ref, next, claim.commit)
	if pushErr == nil {
		return nil
	}
	// Hosts word a lost race in many ways, so look at what is there.
	if claims, err := b.Fetch(ctx); err == nil {
		current := claims[claim.Task].commit
		if current == next {
			return nil
		}
		if current != claim.commit {
			return ErrLost
		}
	}
	if gitReportsRace(pushErr) {
		return ErrLost
	}
	return fmt.Errorf("push %s to %s: %w", ref, b.Remote, pushErr)
}

// gitReportsRace covers a rival whose push has not ended, or whose claim is gone again. Git has no exit code for
// either, so only its own words tell.
func gitReportsRace(pushErr error) bool {
	exit, ok := errors.AsType[*repo.ExitError](pushErr)
	if !ok {
		return false
	}
	return strings.Contains(exit.Output, "cannot lock ref") || strings.Contains(exit.Output, "stale info")
}
