package consent

import (
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// Define returns a column's definition, and the column with the agent and the model that the definition asks for.
// A definition that waits for approval is returned too, with a layout.UnapprovedError.
func (s *Service) Define(column schema.Column) (schema.Definition, schema.Column, error) {
	if column.AgentDefinition == "" && column.Kind == schema.KindScript {
		err := fmt.Errorf("%s is a script column with no agentDefinition; name a file in %s",
			column.Name, schema.DefinitionsDir)
		return schema.Definition{}, column, err
	}
	if column.AgentDefinition == "" {
		return schema.Definition{}, column, nil
	}

	definition, err := s.Layout.Definition(column.AgentDefinition, s.Config.AutoApply)
	agent, model := config.RouteModel(s.Config, definition.Role, definition.Model)
	if agent != "" {
		column.AgentOverride = agent
		column.ModelOverride = model
	} else if model != "" {
		column.ModelOverride = model
	}
	return definition, column, err
}

// UnapprovedDefinitions lists the definitions that the columns use and that wait for approval.
// It warns of any that cannot be read.
func (s *Service) UnapprovedDefinitions(columns []schema.Column) []layout.Risk {
	var risks []layout.Risk
	for _, column := range columns {
		if !column.Runs() {
			continue
		}
		_, _, err := s.Define(column)
		unapproved, waits := errors.AsType[layout.UnapprovedError](err)
		if !waits {
			s.Notices.Warn(err)
			continue
		}
		if !slices.ContainsFunc(risks, unapproved.Risk.Same) {
			risks = append(risks, unapproved.Risk)
		}
	}
	return risks
}
