package rest

import (
	"net/http"

	"kangentic/hooks"
	"kangentic/schema"
)

func setupRoutes() []route {
	return []route{
		define("GET /api/checks", http.StatusOK, "listChecks",
			"List the team's checks, and say whether they may run.", listChecks),
		define("POST /api/checks", http.StatusCreated, "createCheck",
			"Add a check to kangentic.json. An agent may not.", createCheck),
		define("DELETE /api/checks/{check}", http.StatusOK, "deleteCheck",
			"Remove a check from kangentic.json. An agent may not.", deleteCheck),
		define("GET /api/layout/upgrade", http.StatusOK, "planLayoutUpgrade",
			"Say what an upgrade of the layout would change.", planLayoutUpgrade),
		define("POST /api/layout/upgrade", http.StatusOK, "upgradeLayout",
			"Give the board the default columns for review, checks and landing. An agent may not.", upgradeLayout),
	}
}

func listChecks(c *call, _ struct{}) (hooks.CheckList, error) { return c.Project.Setup().Checks(), nil }

func createCheck(c *call, in schema.Check) (hooks.ListedCheck, error) {
	return c.Project.Setup().AddCheck(in)
}

func deleteCheck(c *call, in struct {
	Check string `json:"check"`
}) (schema.Check, error) {
	return c.Project.Setup().RemoveCheck(in.Check)
}

func planLayoutUpgrade(c *call, _ struct{}) (hooks.LayoutUpgrade, error) {
	return c.Project.Setup().PlanUpgrade()
}

func upgradeLayout(c *call, _ struct{}) (hooks.LayoutUpgrade, error) {
	return c.Project.Setup().Upgrade(func(hooks.LayoutUpgrade) error { return nil })
}
