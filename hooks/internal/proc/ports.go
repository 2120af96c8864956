package proc

import (
	"context"
	"fmt"
	"slices"

	"kangentic/hooks/internal/local"
)

// maxPorts is how many ports one task can hold.
const maxPorts = 10

// ReservePorts returns a task's ports, after adding free ones until it has count. It holds them until it is deleted.
func (s *Service) ReservePorts(ctx context.Context, name string, count int) ([]int, error) {
	if count < 1 || count > maxPorts {
		return nil, fmt.Errorf("count must be from 1 to %d", maxPorts)
	}
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Ports.Reserve(task.ID, count)
}

// CheckPorts reports on the given ports, and on those of the named task.
func (s *Service) CheckPorts(ctx context.Context, name string, numbers []int) ([]local.Port, error) {
	if name == "" {
		return s.Ports.Check(numbers)
	}
	task, err := s.Board.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	own, err := s.Ports.Of(task.ID)
	if err != nil {
		return nil, err
	}
	return s.Ports.Check(slices.Concat(numbers, own))
}
