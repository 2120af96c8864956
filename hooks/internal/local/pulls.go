package local

import (
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// PullRecord is what this clone last asked about a task, and what it learned.
type PullRecord struct {
	// Link is the task's at that time. It is empty if the branch had no pull request.
	Link    schema.PullRequest `json:"link,omitempty"`
	AskedAt time.Time          `json:"askedAt"`
	// UnsettledSince is when its checks were first seen running.
	UnsettledSince time.Time                 `json:"unsettledSince,omitzero"`
	Status         *schema.PullRequestStatus `json:"status,omitempty"`
}

// PullRecords holds a record for each task that was asked about.
type PullRecords map[schema.TaskID]PullRecord

type pullsFile struct {
	private.Versioned
	Tasks PullRecords `json:"tasks"`
}

// Of ignores what was learned about a link that the card no longer has.
func (records PullRecords) Of(card *gitboard.Card) PullRecord {
	record := records[card.ID]
	switch card.PullRequest {
	case record.Link:
		return record
	case "": // its branch has a pull request that someone unlinked, which must not make it due for ever
		return PullRecord{AskedAt: record.AskedAt}
	}
	return PullRecord{}
}

// ChangedSince lists the tasks whose status says something else than it did. A later check that found the same is no change.
func (records PullRecords) ChangedSince(before PullRecords) (ids []schema.TaskID) {
	gist := func(record PullRecord) (status schema.PullRequestStatus) {
		if record.Status != nil {
			status = *record.Status
			status.CheckedAt = time.Time{}
		}
		return status
	}
	for _, either := range []PullRecords{records, before} {
		for id := range either {
			if gist(records[id]) != gist(before[id]) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Pulls is what this clone has learned from the forge about its tasks' pull requests.
type Pulls struct{ Home home.Board }

// Read takes a file that it cannot read for an empty one: the next refresh replaces it.
func (p Pulls) Read() PullRecords {
	var file pullsFile
	if _, err := private.ReadJSON(p.Home.PullRequests(), &file); err != nil || file.Tasks == nil {
		return PullRecords{}
	}
	return file.Tasks
}

// Change edits the records under a lock.
func (p Pulls) Change(change func(PullRecords)) error {
	unlock, err := private.Lock(p.Home.PullRequestsLock())
	if err != nil {
		return err
	}
	defer unlock()
	records := p.Read()
	change(records)
	return private.WriteJSON(p.Home.PullRequests(), pullsFile{Versioned: private.Current(), Tasks: records})
}

// Statuses returns a lookup that reads the file only when it meets a linked card.
func (p Pulls) Statuses() func(*gitboard.Card) *schema.PullRequestStatus {
	var records PullRecords
	return func(card *gitboard.Card) *schema.PullRequestStatus {
		if card.PullRequest == "" {
			return nil
		}
		if records == nil {
			records = p.Read()
		}
		return records.Of(card).Status
	}
}
