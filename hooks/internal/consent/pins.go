package consent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// CheckPins returns pins as they are stored, from pins as a person typed them.
func (s *Service) CheckPins(typed schema.Pins) (schema.Pins, error) {
	pins := maps.Clone(typed)
	if name := schema.AgentName(pins[schema.PinAgent]); name != "" && !slices.Contains(config.Catalog(s.Config).Names(), name) {
		return nil, schema.Invalid.Errorf("pins", "unknown agent %q; `kangentic agents` lists them", name)
	}
	if name := pins[schema.PinPermission]; name != "" {
		modes := schema.PermissionModes()
		at := slices.IndexFunc(modes, func(mode schema.PermissionMode) bool { return strings.EqualFold(string(mode), name) })
		if at < 0 {
			return nil, schema.Invalid.Errorf("pins", "unknown permission mode %q; use one of %v", name, modes)
		}
		pins[schema.PinPermission] = string(modes[at])
	}
	if name := pins[schema.PinProfile]; name != "" {
		profiles := s.Layout.Layout.Profiles
		at := slices.IndexFunc(profiles, func(profile schema.Profile) bool { return profile.ID == name || strings.EqualFold(profile.Name, name) })
		if at < 0 {
			return nil, schema.Invalid.Errorf("pins", "no profile %q; `kangentic profile list` shows them", name)
		}
		pins[schema.PinProfile] = profiles[at].ID
	}
	return pins, nil
}

// ApproveOwnPins records that a person in this clone asked for a permission mode.
// The event cannot vouch for that, since anyone can write any name into a change file.
func (s *Service) ApproveOwnPins(card gitboard.Card, pins schema.Pins) error {
	mode := schema.PermissionMode(pins[schema.PinPermission])
	if mode == "" || s.Caller.Actor != schema.ActorPerson {
		return nil
	}
	return s.Layout.Approve(layout.PinRisk(card.ID, card.Title, mode))
}

// UnapprovedPins lists the tasks that ask for more than some column would give them.
func (s *Service) UnapprovedPins(ctx context.Context) (risks []layout.Risk, err error) {
	err = s.Board.View(ctx, func(b *gitboard.Board) error {
		risks = nil
		narrowest := s.Config.Agent.PermissionMode
		for _, column := range b.Columns {
			if mode := column.PermissionMode; mode != "" && mode != schema.PermissionPlan && transition.Narrower(mode, narrowest) {
				narrowest = mode
			}
		}
		for _, id := range b.WithPermissionPin() {
			card, _ := b.Card(id)
			if !slices.Contains(b.Columns[:len(b.Columns)-1], b.Columns.Of(card.Column)) {
				continue
			}
			mode := schema.PermissionMode(card.Pins[schema.PinPermission])
			if risk := layout.PinRisk(card.ID, card.Title, mode); transition.Narrower(narrowest, mode) && !s.Layout.Approved(risk) {
				risks = append(risks, risk)
			}
		}
		return nil
	})
	return risks, err
}

// DropUnapproved returns a column as the card's profile has it, and the card's pins, less whatever waits for approval.
func (s *Service) DropUnapproved(plain schema.Column, card gitboard.Card) (schema.Column, schema.Pins) {
	skip := func(what string) {
		s.Notices.Warnf("%s came through git or from an agent, and is skipped until you approve it with `kangentic apply`", what)
	}
	profiles := s.Layout.Layout.Profiles
	column := transition.UnderProfile(plain, s.Layout.Layout, card.Pins[schema.PinProfile])
	pins := maps.Clone(card.Pins)
	if column.PermissionMode == schema.PermissionBypass {
		risk := layout.BypassRisk(plain)
		if plain.PermissionMode != schema.PermissionBypass {
			at := slices.IndexFunc(profiles, func(profile schema.Profile) bool { return profile.ID == card.Pins[schema.PinProfile] })
			risk = layout.ProfileBypassRisk(profiles[at], plain)
		}
		if !s.Layout.Allows(risk) {
			column.PermissionMode = ""
			skip("bypassPermissions in " + column.Name)
		}
	}
	if column.PlanApproval == schema.PlanAutomatic && !s.Layout.Allows(layout.PlanRisk(plain)) {
		column.PlanApproval = schema.PlanManual
		skip("automatic plan approval in " + column.Name)
	}
	if mode := schema.PermissionMode(pins[schema.PinPermission]); mode != "" && column.Role == "" {
		widens := transition.Narrower(cmp.Or(column.PermissionMode, s.Config.Agent.PermissionMode), mode)
		if !slices.Contains(schema.PermissionModes(), mode) {
			delete(pins, schema.PinPermission) // a later release's
		} else if widens && !s.Layout.Approved(layout.PinRisk(card.ID, card.Title, mode)) {
			delete(pins, schema.PinPermission)
			skip(fmt.Sprintf("this task's %s mode", mode))
		}
	}
	return column, pins
}
