package outcome

import (
	"cmp"

	"kangentic/hooks"
)

// OfDev says how a dev server stands after a command. An address ends the line, so that a terminal can make it a link.
func OfDev(server hooks.DevServer) string {
	name := "The dev server of " + server.ShortID
	address := cmp.Or(server.URL, "no known address") // a person may have given any process its name
	switch {
	case server.State == hooks.ProcessStarting:
		return name + " is starting at " + address
	case server.State == hooks.ProcessRunning && server.Changed:
		return name + " runs at " + address
	case server.State == hooks.ProcessRunning:
		return name + " already runs at " + address
	case server.Changed:
		return name + " has been stopped."
	}
	return name + " was not running."
}
