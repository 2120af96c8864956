package adapters

import (
	"io"
	"time"

	"kangentic/schema"
)

// custom is any command that a person defined as an agent.
type custom struct {
	name schema.AgentName
	args []string
}

func (c custom) Capabilities() Capabilities {
	return Capabilities{Name: c.name, DisplayName: string(c.name), oneShot: c.args, EnterDelay: 500 * time.Millisecond}
}

// Prepare never types a prompt for a command that takes it as an argument, which may never read its terminal.
func (c custom) Prepare(launch Launch) (Command, error) {
	args, err := fillPrompt(c.args, launch.Prompt, launch.StateDir)
	if err != nil {
		return Command{}, err
	}
	return Command{Args: args, Display: c.args, TypePrompt: !takesPrompt(c.args)}, nil
}

func (custom) ReadHook(io.Reader) (Event, error) {
	return Event{}, schema.Errorf("a custom agent has no hooks; report with %s", schema.OpActivity.Action())
}

func (custom) ReadScreen(string, []string) Look { return LookUnknown }
