package schema

import (
	"unicode/utf8"

	"kangentic/schema/internal/jsontree"
)

func checkList() entryList {
	return entryList{kind: "check", key: "checks", nameKey: "name", list: OpChecksList}
}

// AddCheck returns the team file with a check after its others.
func AddCheck(team []byte, check Check) ([]byte, error) {
	list := checkList()
	return editLayout(team, func(e *layoutEdit) error {
		if err := list.checkShape(e); err != nil {
			return err
		}
		var err error
		if check.Name, err = list.freeName(e, check.Name, nil); err != nil {
			return err
		}
		if err := check.validate(); err != nil {
			return err
		}
		return list.place(e, jsontree.From(check), Place{})
	})
}

func (c Check) validate() error {
	if cause := c.fault(nil); cause != "" {
		return Invalid.Errorf("command", "%s; give the command that runs the check", cause)
	}
	switch {
	case !utf8.ValidString(c.Name + c.Command):
		return Invalid.Errorf("command", "the check is not UTF-8 text; type it again")
	case c.TimeoutMinutes < 0 || c.TimeoutMinutes > maxCheckMinutes:
		return Invalid.Errorf("timeoutMinutes", "a check may take from 1 to %d minutes; give a number in that range",
			maxCheckMinutes)
	}
	return nil
}

// RemoveCheck returns the team file without a check.
func RemoveCheck(team []byte, name string) ([]byte, error) { return checkList().remove(team, name) }

// setsUpAgent reports whether a change makes sense only in a column that runs an agent or has a kind.
func (c ColumnChange) setsUpAgent() bool {
	if c.AutoSpawn.given() {
		return c.AutoSpawn.Value || c.AutoSpawn.Action != UpdateSet || c.Stage.Kind.Value != ""
	}
	updates := append(c.AgentChange.updates(), c.Stage.Kind.of("kind"), c.MaxAgents.of("maxAgents"),
		c.PlanApproval.of("planApproval"))
	for _, update := range updates {
		if update.value != nil {
			return true
		}
	}
	return false
}

// withFinishing completes a change with what its keys for checking and landing imply.
func (c ColumnChange) withFinishing() ColumnChange {
	if c.AutoLand.Value && !c.Land.given() {
		c.Land = To(true)
	}
	if c.Land.given() && !c.Land.Value && !c.AutoLand.given() {
		c.AutoLand = To(false)
	}
	if (c.RunChecks.Value || c.Land.Value) && !c.AutoSpawn.given() {
		c.AutoSpawn = To(false)
	}
	return c
}

// yieldToAgent turns a column that checks or lands into one that starts an agent, for an edit that needs one there.
// Scripts that set up an agent in the default Testing or Merge rely on it. A board that has checks keeps its columns,
// since there they do something that the team would miss.
func (e *layoutEdit) yieldToAgent(column *columnDraft) {
	o := e.reader(column.node)
	finishes := o.flag("runChecks", false) || o.flag("land", false)
	if !finishes || len(checkList().entries(e)) > 0 {
		return
	}
	column.node.Delete("runChecks", "land", "autoLand")
	column.node.Put("autoSpawn", jsontree.From(true), columnKeys())
}

// needsAgent is true of a row that does nothing in a column where no agent runs.
func needsAgent(group AutomationGroup, kind AutomationType) bool {
	return group == GroupTurnEnd || kind == AutomationSendMessage || kind == AutomationSpawnAgent
}
