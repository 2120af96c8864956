package layoutedit

import (
	"bytes"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Upgrade is what giving a board the default columns for review, checks and landing would do, or did.
type Upgrade struct {
	Changes []string `json:"changes"`
	// Kept names each column that is left as it is, with the reason.
	Kept    []string `json:"kept"`
	Applied bool     `json:"applied"`
}

// PlanUpgrade says what Upgrade would do. It changes nothing.
func (s *Service) PlanUpgrade() (Upgrade, error) {
	upgrade, _, err := s.planUpgrade()
	return upgrade, err
}

func (s *Service) planUpgrade() (Upgrade, revision, error) {
	if err := s.Layout.Editable(); err != nil {
		return Upgrade{}, revision{}, err
	}
	var kept []string
	edit, err := revise(s.Layout.TeamFile(), s.Layout.Layout, func(file teamFile) (upgraded []byte, err error) {
		upgraded, kept, err = schema.UpgradeLayout(file.data)
		return upgraded, err
	})
	// No list is nil, so that an empty one is [] in JSON.
	return Upgrade{
		Changes: append([]string{}, layout.Difference(edit.before, edit.after)...),
		Kept:    append([]string{}, kept...),
	}, edit, err
}

// Upgrade edits the team file, if confirm returns nil. With nothing to change, confirm is not called.
func (s *Service) Upgrade(confirm func(Upgrade) error) (Upgrade, error) {
	if err := s.Caller.NeedsPerson(schema.OpLayoutUpgrade.Action()); err != nil {
		return Upgrade{}, err
	}
	upgrade, shown, err := s.planUpgrade()
	if len(upgrade.Changes) == 0 || err != nil {
		return upgrade, err
	}
	if err := confirm(upgrade); err != nil {
		return upgrade, err
	}
	_, err = s.editLayout(func(file teamFile) ([]byte, error) {
		if !bytes.Equal(file.data, shown.beforeData) {
			return nil, schema.Conflict.Errorf("", "%s has just been changed; run %s again",
				schema.LayoutFile, schema.OpLayoutUpgrade.Action())
		}
		return shown.afterData, nil
	})
	if err != nil {
		return upgrade, err
	}
	upgrade.Applied = true
	for _, column := range shown.after.Columns {
		if hasColumn(shown.before, column.ID) && finishingOf(column) != finishingOf(columnWithID(shown.before, column.ID)) {
			s.mentionOverriddenKeys(column, "autoSpawn", "kind", "runChecks", "land")
		}
	}
	return upgrade, nil
}

// MentionIdleColumns tells the person of each column in force that would do nothing with a card.
func (s *Service) MentionIdleColumns() {
	for _, column := range s.Layout.Layout.Columns {
		if notice, idle := transition.Idle(s.Layout.Layout, column); idle {
			s.Notices.Tell(notice)
		}
	}
}
