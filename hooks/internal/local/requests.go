package local

import (
	"os"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/schema"
)

// DeleteRequest is an agent's wish to delete a task. It stays in this clone until a person answers it.
type DeleteRequest struct {
	private.Versioned
	Task  schema.TaskID    `json:"task"`
	Agent schema.AgentName `json:"agent"`
	At    time.Time        `json:"at"`
}

// DeleteRequests holds the requests that no person has answered yet.
type DeleteRequests struct{ Home home.Board }

// Add stores a request.
func (r DeleteRequests) Add(request DeleteRequest) error {
	request.Versioned = private.Current()
	return private.WriteJSON(r.Home.DeleteRequest(request.Task), request)
}

// Of returns a task's request, or nil if it has none.
func (r DeleteRequests) Of(id schema.TaskID) (*DeleteRequest, error) {
	var request DeleteRequest
	found, err := private.ReadJSON(r.Home.DeleteRequest(id), &request)
	if !found || err != nil {
		return nil, err
	}
	return &request, nil
}

// List returns the requests of those tasks that are wanted.
func (r DeleteRequests) List(wanted func(schema.TaskID) bool) ([]DeleteRequest, error) {
	files, _ := os.ReadDir(r.Home.DeleteRequests()) // there is no folder before the first
	requests := []DeleteRequest{}
	for _, file := range files {
		id := schema.TaskID(strings.TrimSuffix(file.Name(), ".json"))
		if !wanted(id) {
			continue
		}
		request, err := r.Of(id)
		if err != nil {
			return nil, err
		}
		if request != nil {
			requests = append(requests, *request)
		}
	}
	return requests, nil
}

// Remove forgets a task's request, if it has one.
func (r DeleteRequests) Remove(id schema.TaskID) error {
	return removeIfThere(r.Home.DeleteRequest(id))
}
