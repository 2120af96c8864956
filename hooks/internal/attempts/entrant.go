package attempts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// maxAttempts at once keeps a slip of the hand from starting a crowd of agents.
const maxAttempts = 10

// entrant is who is to make an attempt.
type entrant struct {
	// label is how the person named it.
	label string
	pins  schema.Pins
}

// readEntrants takes each name as AGENT, AGENT:MODEL or a profile.
func (s *Service) readEntrants(names []string) ([]entrant, error) {
	if len(names) == 0 || len(names) > maxAttempts {
		return nil, schema.Invalid.Errorf("agents", "name from 1 to %d agents for the attempts, such as claude,codex", maxAttempts)
	}
	var entrants []entrant
	for _, name := range names {
		next, err := s.readEntrant(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		entrants = append(entrants, next)
	}
	return entrants, nil
}

func (s *Service) readEntrant(name string) (entrant, error) {
	typed, model, hasModel := strings.Cut(name, ":")
	agents := s.Consent.AgentNames()
	at := slices.Index(agents, schema.AgentName(typed))
	if at < 0 {
		at = slices.Index(agents, schema.AgentName(strings.ToLower(typed)))
	}
	switch {
	case name == "":
		return entrant{}, schema.Invalid.Errorf("agents", "an attempt has no agent; remove the extra comma")
	case at >= 0 && hasModel && model == "":
		return entrant{}, schema.Invalid.Errorf("agents", "%q names no model; add one, or remove the colon", name)
	case at >= 0 && hasModel:
		return entrant{label: name, pins: schema.Pins{schema.PinAgent: string(agents[at]), schema.PinModel: model}}, nil
	case at >= 0:
		return entrant{label: name, pins: schema.Pins{schema.PinAgent: string(agents[at])}}, nil
	}
	pins, err := s.Consent.CheckPins(schema.Pins{schema.PinProfile: name})
	if err != nil {
		return entrant{}, schema.Invalid.Errorf("agents", "%q is neither an agent nor a profile; %s and %s list them",
			name, schema.OpAgents.Action(), schema.OpProfileList.Action())
	}
	return entrant{label: name, pins: pins}, nil
}

// pinsFor adds the original's own pins, where they suit the entrant. A model or an effort means something only to the
// agent that it was chosen for, and a permission mode is approved for one task only.
func (e entrant) pinsFor(original *gitboard.Card, defaultAgent schema.AgentName) schema.Pins {
	pins := schema.Pins{}
	chosenFor := original.Pins[schema.PinAgent]
	if chosenFor == "" {
		chosenFor = string(defaultAgent)
	}
	if e.pins[schema.PinAgent] == chosenFor {
		for _, pin := range []schema.Pin{schema.PinModel, schema.PinEffort} {
			if value := original.Pins[pin]; value != "" {
				pins[pin] = value
			}
		}
	}
	maps.Copy(pins, e.pins)
	return pins
}

// title tells an attempt from its original, and from the earlier attempts.
func (e entrant) title(original string, taken []string) string {
	const room = 200 // of the original's title, so that the whole stays within the limit
	title := fmt.Sprintf("%.*s (%.40s)", room, original, e.label)
	for n := 2; slices.Contains(taken, title); n++ {
		title = fmt.Sprintf("%.*s (%.40s %d)", room, original, e.label, n)
	}
	return title
}

// checkInstalled finds each entrant's program before anything is made.
func (s *Service) checkInstalled(ctx context.Context, entrants []entrant, column schema.Column) error {
	if err := session.Supported(); err != nil {
		return err
	}
	catalog := config.Catalog(s.Config)
	for _, e := range entrants {
		seen, _ := s.Consent.DropUnapproved(column, gitboard.Card{Pins: e.pins})
		agent := cmp.Or(schema.AgentName(e.pins[schema.PinAgent]), seen.AgentOverride, s.Config.Agent.Default)
		if _, err := catalog.Detect(ctx, agent); err != nil {
			return fmt.Errorf("no attempt was made: %w", err)
		}
	}
	return nil
}
