package mcp

import (
	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

func profileTools() []tool {
	return []tool{
		define("kangentic_list_board_profiles", reads,
			"List the profiles: sets of column settings that a task can follow.", listProfiles),
		define("kangentic_create_board_profile", adds, "Add a profile. columns is by column name.", createProfile),
		define("kangentic_update_board_profile", replaces, "Change the given parts of a profile.", updateProfile),
		define("kangentic_delete_board_profile", replaces, "Remove a profile.", deleteProfile),
	}
}

// profile names its columns, where the file gives their ids.
type profile struct {
	Name        string                          `json:"name"`
	Description string                          `json:"description,omitempty"`
	Columns     map[string]schema.ProfileColumn `json:"columns"`
}

func (c *call) profileOf(stored schema.Profile) profile {
	columns := map[string]schema.ProfileColumn{}
	layout, _ := c.Project.Layout()
	for _, column := range layout.Columns {
		if settings, has := stored.Columns[column.ID]; has {
			columns[column.Name] = settings
		}
	}
	return profile{Name: stored.Name, Description: stored.Description, Columns: columns}
}

func listProfiles(c *call, _ inProject) (api.Page[profile], error) {
	layout, _ := c.Project.Layout()
	return api.PageOf(api.Map(layout.Profiles, c.profileOf), longestPage), nil
}

type profileSettings struct {
	Description *string                  `json:"description,omitempty"`
	Columns     map[string]agentSettings `json:"columns,omitempty"`
	inProject
}

// save makes a new profile if existing is empty.
func (s profileSettings) save(c *call, existing string, name *string) (profile, error) {
	columns := map[string]schema.AgentChange{}
	for column, settings := range s.Columns {
		columns[column] = settings.change()
	}
	change := schema.ProfileChange{Name: api.Update(name), Description: api.Update(s.Description)}
	saved, err := c.Project.SaveProfile(existing, change, columns)
	if err != nil {
		return profile{}, err
	}
	return c.profileOf(saved), nil
}

func createProfile(c *call, in struct {
	Name string `json:"name"`
	profileSettings
}) (profile, error) {
	return in.save(c, "", &in.Name)
}

func updateProfile(c *call, in struct {
	Profile string  `json:"profile"`
	Name    *string `json:"name,omitempty"`
	profileSettings
}) (profile, error) {
	if in.Profile == "" {
		return profile{}, invalidf("profile is empty; name one")
	}
	return in.save(c, in.Profile, in.Name)
}

func deleteProfile(c *call, in struct {
	Profile string `json:"profile"`
	inProject
}) (profile, error) {
	removed, err := c.Project.RemoveProfile(in.Profile)
	if err != nil {
		return profile{}, err
	}
	return c.profileOf(removed), nil
}
