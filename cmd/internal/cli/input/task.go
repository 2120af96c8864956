package input

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/schema"
)

// AddPriority declares --priority, which refuses an unknown priority as wrong usage.
func AddPriority(cmd *cobra.Command, value *schema.Priority) {
	cmd.Flags().VarP(priorityFlag{value}, "priority", "p", "none, low, medium, high or urgent")
	complete.Flag(cmd, "priority", complete.OneOf(schema.Priorities()))
}

type priorityFlag struct{ value *schema.Priority }

func (f priorityFlag) String() string { return string(*f.value) }
func (priorityFlag) Type() string     { return "priority" }

func (f priorityFlag) Set(text string) error {
	priority, err := schema.ParsePriority(text)
	if err != nil {
		return err
	}
	*f.value = priority
	return nil
}

// Labels converts the values of a repeated flag.
func Labels(names []string) []schema.Label {
	labels := make([]schema.Label, len(names))
	for i, name := range names {
		labels[i] = schema.Label(name)
	}
	return labels
}

// Pins are the flags that pin a task's settings.
type Pins struct{ flags *pflag.FlagSet }

func pinFlag(pin schema.Pin) string {
	if pin == schema.PinPermission {
		return "permission-mode"
	}
	return string(pin)
}

// AddTo declares a flag for each pin.
func (p *Pins) AddTo(cmd *cobra.Command) {
	p.flags = cmd.Flags()
	for _, pin := range schema.AllPins() {
		p.flags.String(pinFlag(pin), "", "pin the task's "+string(pin)+", whatever its column says; empty unpins it")
	}
	complete.Flag(cmd, pinFlag(schema.PinPermission), complete.OneOf(schema.PermissionModes()))
}

// Given returns the pins whose flags were given.
func (p *Pins) Given() schema.Pins {
	pins := schema.Pins{}
	for _, pin := range schema.AllPins() {
		if flag := p.flags.Lookup(pinFlag(pin)); flag.Changed {
			pins[pin] = flag.Value.String()
		}
	}
	return pins
}
