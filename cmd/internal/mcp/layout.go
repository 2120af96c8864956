package mcp

import (
	"errors"
	"slices"

	"kangentic/hooks"
	"kangentic/schema"
)

func layoutTools() []tool {
	return slices.Concat([]tool{
		define("kangentic_list_columns", reads, "List the columns, left to right.", listColumns),
		define("kangentic_get_column_detail", reads, "Get a column's settings and automations.",
			func(c *call, in namedColumn) (schema.Column, error) { return c.ColumnNamed(in.Column) }),
		define("kangentic_create_column", adds, "Add a column to kangentic.json, before Done by default.", createColumn),
		define("kangentic_update_column", replaces, "Change the given settings of a column; \"\" clears one. A permission change waits for a person.", updateColumn),
		define("kangentic_delete_column", replaces, "Remove an empty column.",
			func(c *call, in namedColumn) (schema.Column, error) { return c.RemoveColumn(c.ctx, in.Column) }),
	}, automationTools(), []tool{
		define("kangentic_list_board_profiles", reads, "List the profiles: sets of column settings that a task can follow.", listProfiles),
		define("kangentic_create_board_profile", adds, "Add a profile. columns is by column name.", func(c *call, in struct {
			Name string `json:"name"`
			profileSettings
		}) (profile, error) {
			return in.save(c, "", &in.Name)
		}),
		define("kangentic_update_board_profile", replaces, "Change the given parts of a profile.", func(c *call, in struct {
			Profile string  `json:"profile"`
			Name    *string `json:"name,omitempty"`
			profileSettings
		}) (profile, error) {
			if in.Profile == "" {
				return profile{}, errors.New("profile is empty; name one")
			}
			return in.save(c, in.Profile, in.Name)
		}),
		define("kangentic_delete_board_profile", replaces, "Remove a profile.", func(c *call, in struct {
			Profile string `json:"profile"`
			inProject
		}) (profile, error) {
			removed, err := c.RemoveProfile(in.Profile)
			return c.profileOf(removed), err
		}),
	})
}

type namedColumn struct {
	Column string `json:"column"`
	inProject
}

type columnLine struct {
	columnCount
	Role        schema.Role `json:"role,omitempty"`
	Description string      `json:"description,omitempty"`
	RunsAgents  bool        `json:"runsAgents,omitempty"`
}

func listColumns(c *call, _ inProject) (page[columnLine], error) {
	counts, err := c.Summary(c.ctx)
	return pageOf(each(counts.Columns, func(count hooks.ColumnCount) columnLine {
		return columnLine{
			columnCount: columnCount{count.Column.Name, count.Tasks},
			Role:        count.Column.Role,
			Description: count.Column.Description,
			RunsAgents:  count.Column.AutoSpawn,
		}
	}), paging{Limit: largestPage}), err
}

// given is an Update that leaves a key alone if its argument is absent.
func given[T any](argument *T) schema.Update[T] {
	if argument == nil {
		return schema.Update[T]{}
	}
	return schema.To(*argument)
}

type agentSettings struct {
	Agent  *schema.AgentName      `json:"agentOverride,omitempty"`
	Model  *string                `json:"modelOverride,omitempty"`
	Effort *string                `json:"effortOverride,omitempty"`
	Mode   *schema.PermissionMode `json:"permissionMode,omitempty"`
	Spawns *bool                  `json:"autoSpawn,omitempty"`
}

func (s agentSettings) change() schema.AgentChange {
	return schema.AgentChange{Agent: given(s.Agent), Model: given(s.Model), Effort: given(s.Effort), PermissionMode: given(s.Mode), AutoSpawn: given(s.Spawns)}
}

type columnSettings struct {
	Description *string `json:"description,omitempty"`
	Color       *string `json:"color,omitempty"`
	agentSettings
	Handoff      *bool                 `json:"handoffContext,omitempty"`
	MaxAgents    *int                  `json:"maxAgents,omitempty"`
	Target       *schema.SessionTarget `json:"sessionTarget,omitempty"`
	Strategy     *schema.SpawnStrategy `json:"sessionSpawnStrategy,omitempty"`
	PlanApproval *schema.PlanApproval  `json:"planApproval,omitempty"`
	PlanExit     *string               `json:"planExitTargetColumn,omitempty"`
	inProject
}

func (s columnSettings) change(name *string) schema.ColumnChange {
	agent := s.agentSettings.change()
	agent.HandoffContext = given(s.Handoff)
	agent.SessionTarget = given(s.Target)
	agent.SpawnStrategy = given(s.Strategy)
	agent.PlanExitTarget = given(s.PlanExit)
	return schema.ColumnChange{
		Name: given(name), Description: given(s.Description), Color: given(s.Color), AgentChange: agent,
		MaxAgents: given(s.MaxAgents), PlanApproval: given(s.PlanApproval),
	}
}

func createColumn(c *call, in struct {
	Name     string `json:"name"`
	Position int    `json:"position,omitempty" jsonschema:"1 is just after To Do"`
	columnSettings
}) (schema.Column, error) {
	var place schema.Place
	if layout, _ := c.Layout(); in.Position > 0 && in.Position < len(layout.Columns) {
		place = schema.Place{Anchor: layout.Columns[in.Position-1].Name, After: true}
	}
	return c.AddColumn(in.change(&in.Name), place)
}

func updateColumn(c *call, in struct {
	Column string  `json:"column"`
	Name   *string `json:"name,omitempty"`
	columnSettings
}) (schema.Column, error) {
	return c.EditColumn(in.Column, in.change(in.Name))
}

// profile names its columns, where the file gives their ids.
type profile struct {
	Name        string                          `json:"name"`
	Description string                          `json:"description,omitempty"`
	Columns     map[string]schema.ProfileColumn `json:"columns"`
}

func (c *call) profileOf(p schema.Profile) profile {
	named := profile{p.Name, p.Description, map[string]schema.ProfileColumn{}}
	layout, _ := c.Layout()
	for _, column := range layout.Columns {
		if settings, has := p.Columns[column.ID]; has {
			named.Columns[column.Name] = settings
		}
	}
	return named
}

func listProfiles(c *call, _ inProject) (page[profile], error) {
	layout, _ := c.Layout()
	return pageOf(each(layout.Profiles, c.profileOf), paging{Limit: largestPage}), nil
}

type profileSettings struct {
	Description *string                  `json:"description,omitempty"`
	Columns     map[string]agentSettings `json:"columns,omitempty"`
	inProject
}

func (s profileSettings) save(c *call, existing string, name *string) (profile, error) {
	columns := map[string]schema.AgentChange{}
	for column, settings := range s.Columns {
		columns[column] = settings.change()
	}
	saved, err := c.SaveProfile(existing, schema.ProfileChange{Name: given(name), Description: given(s.Description)}, columns)
	return c.profileOf(saved), err
}
