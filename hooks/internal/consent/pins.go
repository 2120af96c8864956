package consent

import (
	"context"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// CheckPins returns pins as they are stored, from pins as a person typed them.
func (s *Service) CheckPins(typed schema.Pins) (schema.Pins, error) {
	pins := maps.Clone(typed)
	agent := schema.AgentName(pins[schema.PinAgent])
	if agent != "" && !slices.Contains(s.AgentNames(), agent) {
		return nil, schema.Invalid.Errorf("pins", "unknown agent %q; %s lists them", agent, schema.OpAgents.Action())
	}
	if name := pins[schema.PinPermission]; name != "" {
		mode, err := modeNamed(name)
		if err != nil {
			return nil, err
		}
		pins[schema.PinPermission] = string(mode)
	}
	if name := pins[schema.PinProfile]; name != "" {
		profile, err := s.profileNamed(name)
		if err != nil {
			return nil, err
		}
		pins[schema.PinProfile] = profile.ID
	}
	return pins, nil
}

func modeNamed(name string) (schema.PermissionMode, error) {
	modes := schema.PermissionModes()
	for _, mode := range modes {
		if strings.EqualFold(string(mode), name) {
			return mode, nil
		}
	}
	return "", schema.Invalid.Errorf("pins", "unknown permission mode %q; use one of %v", name, modes)
}

func (s *Service) profileNamed(name string) (schema.Profile, error) {
	for _, profile := range s.Layout.Layout.Profiles {
		if profile.ID == name || strings.EqualFold(profile.Name, name) {
			return profile, nil
		}
	}
	err := schema.Invalid.Errorf("pins", "no profile %q; %s shows them", name, schema.OpProfileList.Action())
	return schema.Profile{}, err
}

// ApproveOwnPins records that a person in this clone asked for a permission mode.
// The event cannot vouch for that, since anyone can write any name into a change file.
func (s *Service) ApproveOwnPins(card gitboard.Card, pins schema.Pins) error {
	mode := schema.PermissionMode(pins[schema.PinPermission])
	if mode == "" || !s.Caller.IsPerson() {
		return nil
	}
	return s.Layout.Approve(layout.PinRisk(card.ID, card.Title, mode))
}

// UnapprovedPins lists the tasks that ask for more than some column would give them.
func (s *Service) UnapprovedPins(ctx context.Context) ([]layout.Risk, error) {
	var risks []layout.Risk
	err := s.Board.View(ctx, func(b *gitboard.Board) error {
		risks = s.unapprovedPinsOn(b)
		return nil
	})
	return risks, err
}

func (s *Service) unapprovedPinsOn(b *gitboard.Board) []layout.Risk {
	var risks []layout.Risk
	narrowest := s.narrowestMode(b.Columns)
	beforeDone := b.Columns[:len(b.Columns)-1]
	for _, id := range b.WithPermissionPin() {
		card, _ := b.Card(id)
		if !slices.Contains(beforeDone, b.Columns.Of(card.Column)) {
			continue
		}
		mode := schema.PermissionMode(card.Pins[schema.PinPermission])
		risk := layout.PinRisk(card.ID, card.Title, mode)
		if transition.Narrower(narrowest, mode) && !s.Layout.Approved(risk) {
			risks = append(risks, risk)
		}
	}
	return risks
}

// narrowestMode is the least that any column lets an agent do, apart from planning.
func (s *Service) narrowestMode(columns gitboard.Columns) schema.PermissionMode {
	narrowest := s.Config.Agent.PermissionMode
	for _, column := range columns {
		mode := column.PermissionMode
		if mode != "" && mode != schema.PermissionPlan && transition.Narrower(mode, narrowest) {
			narrowest = mode
		}
	}
	return narrowest
}
