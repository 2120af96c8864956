package hooks

import (
	"path/filepath"
	"time"

	"kangentic/gitboard"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// PullRequestStatus is what GitHub last said about a task's pull request.
type PullRequestStatus = schema.PullRequestStatus

// pullRecord is what this clone last asked about a task, and what it learned.
type pullRecord struct {
	// Link is the task's at that time. It is empty if the branch had no pull request.
	Link    schema.PullRequest `json:"link,omitempty"`
	AskedAt time.Time          `json:"askedAt"`
	// UnsettledSince is when its checks were first seen running.
	UnsettledSince time.Time          `json:"unsettledSince,omitzero"`
	Status         *PullRequestStatus `json:"status,omitempty"`
}

type pullRecords map[schema.TaskID]pullRecord

// of ignores what was learned about a link that the card no longer has.
func (records pullRecords) of(card *gitboard.Card) pullRecord {
	record := records[card.ID]
	switch card.PullRequest {
	case record.Link:
		return record
	case "": // its branch has a pull request that someone unlinked, which must not make it due for ever
		return pullRecord{AskedAt: record.AskedAt}
	}
	return pullRecord{}
}

type pullsFile struct {
	private.Versioned
	Tasks pullRecords `json:"tasks"`
}

func (p *Project) pullsPath() string { return filepath.Join(p.repo.StateDir(), "pull-requests.json") }

// readPulls takes a file that it cannot read for an empty one: the next refresh replaces it.
func (p *Project) readPulls() pullRecords {
	var file pullsFile
	if _, err := private.ReadJSON(p.pullsPath(), &file); err != nil || file.Tasks == nil {
		return pullRecords{}
	}
	return file.Tasks
}

func (p *Project) changePulls(change func(pullRecords)) error {
	unlock, err := private.Lock(filepath.Join(p.repo.StateDir(), "locks", "pull-requests"))
	if err != nil {
		return err
	}
	defer unlock()
	records := p.readPulls()
	change(records)
	return private.WriteJSON(p.pullsPath(), pullsFile{private.Current(), records})
}

// pullStatuses returns a lookup that reads the file only when it meets a linked card.
func (p *Project) pullStatuses() func(*gitboard.Card) *PullRequestStatus {
	var records pullRecords
	return func(card *gitboard.Card) *PullRequestStatus {
		if card.PullRequest == "" {
			return nil
		}
		if records == nil {
			records = p.readPulls()
		}
		return records.of(card).Status
	}
}

// changedSince lists the tasks whose status says something else than it did. A later check that found the same is no change.
func (records pullRecords) changedSince(before pullRecords) (ids []schema.TaskID) {
	gist := func(record pullRecord) (status PullRequestStatus) {
		if record.Status != nil {
			status = *record.Status
			status.CheckedAt = time.Time{}
		}
		return status
	}
	for _, either := range []pullRecords{records, before} {
		for id := range either {
			if gist(records[id]) != gist(before[id]) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
