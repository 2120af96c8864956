package consent

import (
	"errors"
	"fmt"
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/config"
	"kangentic/schema"
)

// Define returns a column's definition, and the column as that has it.
func (s *Service) Define(column schema.Column) (schema.Definition, schema.Column, error) {
	if column.AgentDefinition == "" {
		if column.Kind == schema.KindScript {
			return schema.Definition{}, column, fmt.Errorf("%s is a script column with no agentDefinition; name a file in %s", column.Name, schema.DefinitionsDir)
		}
		return schema.Definition{}, column, nil
	}
	definition, err := s.Layout.Definition(column.AgentDefinition, s.Config.AutoApply)
	if agent, model := config.RouteModel(s.Config, definition.Role, definition.Model); agent != "" {
		column.AgentOverride = agent
		column.ModelOverride = model
	} else if model != "" {
		column.ModelOverride = model
	}
	return definition, column, err
}

// UnapprovedDefinitions lists those that the columns use and that wait for `apply`. It warns of any that cannot be read.
func (s *Service) UnapprovedDefinitions(columns []schema.Column) (risks []layout.Risk) {
	for _, column := range columns {
		if !column.Runs() {
			continue
		}
		_, _, err := s.Define(column)
		if unapproved, ok := errors.AsType[layout.UnapprovedError](err); !ok {
			s.Notices.Warn(err)
		} else if !slices.ContainsFunc(risks, unapproved.Risk.Same) {
			risks = append(risks, unapproved.Risk)
		}
	}
	return risks
}
