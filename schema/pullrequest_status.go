package schema

import (
	"fmt"
	"time"
)

// PullRequestState is where a pull request is in its life.
type PullRequestState string

// A draft is open too, but not yet offered for review.
const (
	PullRequestOpen   PullRequestState = "open"
	PullRequestDraft  PullRequestState = "draft"
	PullRequestMerged PullRequestState = "merged"
	PullRequestClosed PullRequestState = "closed"
)

// Ended is true of a pull request that is merged or closed.
func (s PullRequestState) Ended() bool { return s == PullRequestMerged || s == PullRequestClosed }

// Readiness says whether a pull request can be merged now, or what it waits for.
type Readiness string

// The kinds of readiness.
const (
	MergeReady       Readiness = "ready"
	MergeBlocked     Readiness = "blocked"
	MergeConflicting Readiness = "conflicting"
	ChecksRunning    Readiness = "running"
	ChecksQueued     Readiness = "queued"
	MergeUnknown     Readiness = "unknown"
)

// PullRequestStatus is what the host last said about a pull request.
type PullRequestStatus struct {
	Number int              `json:"number"`
	URL    PullRequest      `json:"url"`
	State  PullRequestState `json:"state"`
	// Readiness is empty once it has ended.
	Readiness Readiness `json:"readiness,omitempty"`
	CheckedAt time.Time `json:"checkedAt"`
}

// Badge is the status in two words, such as "#12 ready" or "#12 merged". It is empty for nil.
func (s *PullRequestStatus) Badge() string {
	if s == nil {
		return ""
	}
	word := string(s.State)
	if s.State == PullRequestOpen && s.Readiness != MergeUnknown {
		word = string(s.Readiness)
	}
	return OneLine(fmt.Sprintf("#%d %s", s.Number, word))
}
