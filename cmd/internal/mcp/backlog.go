package mcp

import (
	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

type backlogItem struct {
	ItemID string `json:"itemId"`
	inProject
}

func backlogTools() []tool {
	return []tool{
		define("kangentic_list_backlog", reads, "List the items that are not on the board yet.", listBacklog),
		define("kangentic_promote_backlog", adds, "Put backlog items on the board, in To Do by default.", promoteBacklog),
		define("kangentic_update_backlog_item", replaces, "Change the given fields of a backlog item.", updateBacklogItem),
		define("kangentic_delete_backlog_item", replaces,
			"Delete a backlog item, as kangentic_delete_task would.", deleteBacklogItem),
	}
}

func listBacklog(c *call, in struct {
	Priority schema.Priority `json:"priority,omitempty"`
	Query    string          `json:"query,omitempty"`
	api.Paging
	inProject
}) (api.Page[card], error) {
	filter := hooks.Filter{Backlog: true, Priority: in.Priority}
	return c.cards(hooks.Query{Filter: filter, Words: in.Query}, in.Paging)
}

func promoteBacklog(c *call, in struct {
	ItemIDs []string `json:"itemIds"`
	Column  string   `json:"column,omitempty"`
	inProject
}) (api.Page[card], error) {
	if len(in.ItemIDs) == 0 {
		return api.Page[card]{}, invalidf("itemIds is empty; kangentic_list_backlog lists the items")
	}
	promoted, err := c.Project.Promote(c.Ctx, in.ItemIDs, in.Column)
	if err != nil {
		return api.Page[card]{}, err
	}
	cards := api.Map(promoted, func(moved hooks.Moved) card { return cardOf(moved.Task) })
	return api.PageOf(cards, longestPage), nil
}

func updateBacklogItem(c *call, in struct {
	backlogItem
	fields
}) (card, error) {
	id, err := c.Project.BacklogItem(c.Ctx, in.ItemID)
	if err != nil {
		return card{}, err
	}
	return c.edit(string(id), in.edit())
}

func deleteBacklogItem(c *call, in backlogItem) (deletion, error) {
	id, err := c.Project.BacklogItem(c.Ctx, in.ItemID)
	if err != nil {
		return deletion{}, err
	}
	return c.delete(string(id))
}
