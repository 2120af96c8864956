package consent

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kangentic/gitboard"
	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// DropUnapproved returns a column as the card's profile has it, and the card's pins, less whatever waits for approval.
// It warns of each thing that it drops.
func (s *Service) DropUnapproved(plain schema.Column, card gitboard.Card) (schema.Column, schema.Pins) {
	profile := card.Pins[schema.PinProfile]
	column := transition.UnderProfile(plain, s.Layout.Layout, profile)
	if column.PermissionMode == schema.PermissionBypass && !s.Layout.Allows(s.bypassRisk(plain, profile)) {
		column.PermissionMode = ""
		s.warnSkipped("bypassPermissions in " + column.Name)
	}
	if column.PlanApproval == schema.PlanAutomatic && !s.Layout.Allows(layout.PlanRisk(plain)) {
		column.PlanApproval = schema.PlanManual
		s.warnSkipped("automatic plan approval in " + column.Name)
	}
	column.AutoLand = s.AutoLands(column)
	return column, s.approvedPins(column, card)
}

// bypassRisk is the column's own risk if the column bypasses permissions, and otherwise that of the profile that does.
func (s *Service) bypassRisk(plain schema.Column, profileID string) layout.Risk {
	if plain.PermissionMode == schema.PermissionBypass {
		return layout.BypassRisk(plain)
	}
	profiles := s.Layout.Layout.Profiles
	at := slices.IndexFunc(profiles, func(profile schema.Profile) bool { return profile.ID == profileID })
	return layout.ProfileBypassRisk(profiles[at], plain)
}

// approvedPins leaves out a permission mode that is wider than the column's, unless a person has approved it.
func (s *Service) approvedPins(column schema.Column, card gitboard.Card) schema.Pins {
	pins := maps.Clone(card.Pins)
	mode := schema.PermissionMode(pins[schema.PinPermission])
	if mode == "" || column.Role != "" {
		return pins
	}
	if !slices.Contains(schema.PermissionModes(), mode) {
		delete(pins, schema.PinPermission) // a later release wrote it
		return pins
	}
	usual := cmp.Or(column.PermissionMode, s.Config.Agent.PermissionMode)
	if transition.Narrower(usual, mode) && !s.Layout.Approved(layout.PinRisk(card.ID, card.Title, mode)) {
		delete(pins, schema.PinPermission)
		s.warnSkipped(fmt.Sprintf("this task's %s mode", mode))
	}
	return pins
}

func (s *Service) warnSkipped(what string) {
	s.Notices.About(schema.AboutApproval).Warnf(
		"%s came through git or from an agent, and is skipped until you approve it with %s",
		what, schema.OpApply.Action())
}
