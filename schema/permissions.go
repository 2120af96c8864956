package schema

import "slices"

// BoardPermission is something that an agent may be allowed to do to the board.
type BoardPermission string

// The permissions. Reading and commenting need none.
const (
	MayCreate BoardPermission = "create"
	MayEdit   BoardPermission = "edit"
	MayDelete BoardPermission = "delete"
)

// BoardPermissions lists every permission.
func BoardPermissions() []BoardPermission { return []BoardPermission{MayCreate, MayEdit, MayDelete} }

// Grants reports whether an agent has a permission. One that the config does not mention has them all.
func (c AgentConfig) Grants(agent AgentName, permission BoardPermission) bool {
	granted, limited := c.BoardPermissions[agent]
	return agent == c.Super || !limited || slices.Contains(granted, permission)
}

// ToolSet is the family of names under which the MCP server offers its tools.
type ToolSet string

// Each value is also the prefix of its tools' names.
const (
	KangenticTools ToolSet = "kangentic"
	KanbanTools    ToolSet = "kanban"
)
