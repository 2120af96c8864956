package hooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"kangentic/adapters"
	"kangentic/gitboard/layout"
	"kangentic/schema"
)

// routeModel reads a model as definitions and the config write it: MODEL, AGENT:MODEL, PROVIDER:MODEL, or auto.
func routeModel(config schema.Config, role, written string) (agent schema.AgentName, model string) {
	if written == schema.AutoModel {
		written = config.Agent.RoleModels[schema.AgentName(role)]
	}
	prefix, model, _ := strings.Cut(written, ":")
	providers := map[string]schema.AgentName{"anthropic": "claude", "openai": "codex", "google": "gemini"}
	agent = providers[prefix]
	if agent != "" {
		return agent, model
	}
	agent = schema.AgentName(prefix)
	if strings.Contains(written, ":") && slices.Contains(catalogOf(config).Names(), agent) {
		return agent, model
	}
	return "", written // a model's own name can hold a colon
}

// define returns a column's definition, and the column as that has it.
func (p *Project) define(column schema.Column) (schema.Definition, schema.Column, error) {
	if column.AgentDefinition == "" {
		if column.Kind == schema.KindScript {
			return schema.Definition{}, column, fmt.Errorf("%s is a script column with no agentDefinition; name a file in %s", column.Name, schema.DefinitionsDir)
		}
		return schema.Definition{}, column, nil
	}
	definition, err := p.layout.Definition(column.AgentDefinition, p.config.AutoApply)
	if agent, model := routeModel(p.config, definition.Role, definition.Model); agent != "" {
		column.AgentOverride = agent
		column.ModelOverride = model
	} else if model != "" {
		column.ModelOverride = model
	}
	return definition, column, err
}

// checkRunner refuses an agent that could not be held to a run's terms.
func checkRunner(installation adapters.Installation, access schema.Access) error {
	adapter, err := installation.Adapter()
	if err != nil {
		return err
	}
	caps := adapter.Capabilities()
	switch {
	case !caps.Hooks && !installation.Custom:
		return fmt.Errorf("%s does not report the end of a turn, so it cannot give a verdict; choose another agent for this column", caps.DisplayName)
	case !caps.Enforces(access):
		return fmt.Errorf("%s cannot be held to permission_profile %s; choose another agent, such as claude or codex, or the profile full", caps.DisplayName, access)
	}
	return nil
}

// unapprovedDefinitions lists those that the columns use and that wait for `apply`. It warns of any that cannot be read.
func (p *Project) unapprovedDefinitions(columns []schema.Column) (risks []layout.Risk) {
	for _, column := range columns {
		if !column.Runs() {
			continue
		}
		_, _, err := p.define(column)
		if unapproved, ok := errors.AsType[layout.UnapprovedError](err); !ok {
			p.warn(err)
		} else if !slices.ContainsFunc(risks, unapproved.Risk.Same) {
			risks = append(risks, unapproved.Risk)
		}
	}
	return risks
}
