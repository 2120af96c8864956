package purge

import (
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/redact"
	"kangentic/schema"
)

// followRewrite points the other tasks' records of their work at the rewritten commits.
// A landing counts only while the base holds its commit, so finished tasks would otherwise look unmerged.
func followRewrite(d *gitboard.Draft, redaction *redact.Redaction) error {
	copyOf := func(commit schema.CommitID) schema.CommitID {
		return schema.CommitID(redaction.CopyOf(repo.Hash(commit)))
	}
	for _, card := range gitboard.Having(d.Board, (*gitboard.Card).HasWork) {
		landing := card.Work.Landing
		landing.Commit = copyOf(landing.Commit)
		landing.Tip = copyOf(landing.Tip)
		if err := d.SetLanding(card.ID, landing); err != nil {
			return err
		}
		seen := card.Work.Seen
		if copyOf(seen.Tip) == seen.Tip {
			continue
		}
		seen.Tip = copyOf(seen.Tip)
		seen.Fork = copyOf(seen.Fork)
		if err := d.SeeBranch(card.ID, seen); err != nil {
			return err
		}
	}
	return nil
}
