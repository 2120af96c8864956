package mcp

import "kangentic/hooks"

const maxCheckedPorts = 20

func portTools() []tool {
	return []tool{
		define("kangentic_reserve_dev_ports", adds,
			"Reserve free ports for a task's dev servers, until it has count (1 to 10).", reservePorts),
		define("kangentic_check_dev_ports", reads, "Say whether ports, or a task's, are in use or reserved.", checkPorts),
	}
}

type ports[T any] struct {
	Ports []T `json:"ports"`
}

func reservePorts(c *call, in struct {
	ownTask
	Count *int `json:"count,omitempty"`
}) (ports[int], error) {
	task, err := c.taskOrOwn(in.TaskID)
	if err != nil {
		return ports[int]{}, err
	}
	count := 1
	if in.Count != nil {
		count = *in.Count
	}
	reserved, err := c.Project.ReservePorts(c.Ctx, task, count)
	return ports[int]{Ports: reserved}, err
}

func checkPorts(c *call, in struct {
	ownTask
	Ports []int `json:"ports,omitempty"`
}) (ports[hooks.Port], error) {
	if len(in.Ports) > maxCheckedPorts {
		return ports[hooks.Port]{}, invalidf("ports has %d entries and the limit is %d", len(in.Ports), maxCheckedPorts)
	}
	if len(in.Ports) == 0 {
		task, err := c.taskOrOwn(in.TaskID)
		if err != nil {
			return ports[hooks.Port]{}, err
		}
		in.TaskID = task
	}
	checked, err := c.Project.CheckPorts(c.Ctx, in.TaskID, in.Ports)
	return ports[hooks.Port]{Ports: checked}, err
}
