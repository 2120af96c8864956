package local

import (
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// PullRecord is what this clone last asked about a task, and the answer.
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

// Of returns a card's record. It ignores the answer about a link that the card no longer has.
func (records PullRecords) Of(card *gitboard.Card) PullRecord {
	record := records[card.ID]
	if card.PullRequest == record.Link {
		return record
	}
	if card.PullRequest == "" {
		// Someone has unlinked the pull request of its branch. Without the time, the card would always be due.
		return PullRecord{AskedAt: record.AskedAt}
	}
	return PullRecord{}
}

// ChangedSince lists the tasks whose status says something else than it did.
// A later check that found the same is no change.
func (records PullRecords) ChangedSince(before PullRecords) []schema.TaskID {
	var ids []schema.TaskID
	for id, record := range records {
		if record.statusWithoutTime() != before[id].statusWithoutTime() {
			ids = append(ids, id)
		}
	}
	for id, record := range before {
		_, kept := records[id]
		if !kept && record.Status != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func (r PullRecord) statusWithoutTime() schema.PullRequestStatus {
	if r.Status == nil {
		return schema.PullRequestStatus{}
	}
	status := *r.Status
	status.CheckedAt = time.Time{}
	return status
}

// Pulls is what this clone has learned from the forge about its tasks' pull requests.
type Pulls struct{ Home home.Board }

// Read takes a file that it cannot read for an empty one: the next refresh replaces it.
func (p Pulls) Read() PullRecords {
	var file pullsFile
	if _, err := private.ReadJSON(p.Home.Pulls().Statuses(), &file); err != nil || file.Tasks == nil {
		return PullRecords{}
	}
	return file.Tasks
}

// Change edits the records under a lock.
func (p Pulls) Change(change func(PullRecords)) error {
	unlock, err := private.Lock(p.Home.Pulls().Lock())
	if err != nil {
		return err
	}
	defer unlock()
	records := p.Read()
	change(records)
	return private.WriteJSON(p.Home.Pulls().Statuses(), pullsFile{Versioned: private.Current(), Tasks: records})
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
