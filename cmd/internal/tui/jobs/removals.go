package jobs

import (
	"context"

	"kangentic/hooks"
)

// Recover brings back the change files that commits removed.
func Recover(answer hooks.RemovalAnswer) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Removals().Recover(ctx, answer)
		return "Recovered the files; S shares them.", err
	}
	return Job{Key: "removals", Do: do}
}

// Accept lets the change files that commits removed go.
func Accept(answer hooks.RemovalAnswer) Job {
	do := func(ctx context.Context, p *hooks.Project) (string, error) {
		_, err := p.Removals().Accept(ctx, answer)
		return "Accepted the removal; S tells the team.", err
	}
	return Job{Key: "removals", Do: do}
}
