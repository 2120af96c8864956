package checkstate

import (
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// Arrival is what became of a card that this clone moved to a column which checks or lands.
type Arrival struct {
	private.Versioned
	// Event put the card there. Once the card has moved again, the rest says nothing.
	Event schema.EventID `json:"event"`
	// Starts counts the processes that have begun on it.
	Starts int `json:"starts,omitempty"`
	// Held says why the column has not done what it would by itself.
	Held string `json:"held,omitempty"`
	// Uncommitted is true if it was held because its worktree had uncommitted files.
	Uncommitted bool `json:"uncommitted,omitempty"`
}

// Arrival returns what is known of one arrival of a task.
func (s Store) Arrival(task schema.TaskID, event schema.EventID) Arrival {
	var saved Arrival
	_, err := private.ReadJSON(s.Home.Checks().Arrival(task), &saved)
	if err != nil || saved.Event != event {
		return Arrival{Event: event}
	}
	return saved
}

// SaveArrival replaces what is known of a task's arrival.
func (s Store) SaveArrival(task schema.TaskID, arrival Arrival) error {
	arrival.Versioned = private.Current()
	return private.WriteJSON(s.Home.Checks().Arrival(task), arrival)
}
