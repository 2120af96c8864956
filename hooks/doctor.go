package hooks

import (
	"context"

	"kangentic/hooks/internal/doctor"
)

// Health is the outcome of a check.
type Health = doctor.Health

// With a Warning the board works, but something that it offers does not.
const (
	Healthy = doctor.Healthy
	Warning = doctor.Warning
	Broken  = doctor.Broken
)

// Check is one finding of Doctor.
type Check = doctor.Check

// Doctor checks what kangentic needs in dir, and says what to do about what is missing.
func Doctor(ctx context.Context, dir string) []Check {
	return doctor.Run(ctx, dir)
}
