package adapters

import (
	"context"
	"fmt"
	"slices"

	"kangentic/schema"
)

// Enforces reports whether a session of the CLI can be held to a permission profile.
func (c Capabilities) Enforces(access schema.Access) bool {
	return !access.Limited() || slices.Contains(c.accesses, access)
}

func limitedAccesses() []schema.Access { return []schema.Access{schema.AccessRead, schema.AccessTest} }

// toolsUnder lists the tools that a limited profile leaves.
func toolsUnder(access schema.Access, reading []string, running ...string) []string {
	if access == schema.AccessTest {
		return slices.Concat(reading, running)
	}
	return reading
}

// toolsBeyond lists the tools that it takes away, for a CLI that has no list of those to keep.
func toolsBeyond(access schema.Access, changing []string, running ...string) []string {
	if access == schema.AccessTest {
		return changing
	}
	return slices.Concat(changing, running)
}

// A oneShotCall is how a CLI answers one prompt, in the terms of oneShot and oneShotEnv.
type oneShotCall struct{ args, env []string }

// A callFitter has arguments for a oneShotCall, or a refusal, that depend on the user's own settings.
type callFitter interface {
	fitCall(dir string, access schema.Access) ([]string, error)
}

// callUnder returns the call that allows what a profile does and no more, if the CLI has one.
func (c Capabilities) callUnder(access schema.Access) (call oneShotCall, offered bool) {
	if access == schema.AccessRead {
		return oneShotCall{args: c.oneShot, env: c.oneShotEnv}, c.oneShot != nil
	}
	if !access.Limited() {
		access = schema.AccessFull
	}
	call, offered = c.calls[access]
	return call, offered
}

// Work is Ask under a permission profile. With no limit, the agent may edit the files in dir.
// Nobody is there to approve anything, so whatever else would need that is refused.
func (i Installation) Work(
	ctx context.Context, dir, prompt, model, effort string, access schema.Access,
) (string, error) {
	if i.Custom {
		if access.Limited() {
			return "", fmt.Errorf("%s cannot be held to permission_profile %s; "+
				"choose another agent, or the profile full", i.Name, access)
		}
		return i.Ask(ctx, dir, prompt, model, effort)
	}
	adapter, err := i.Adapter()
	if err != nil {
		return "", err
	}
	caps := adapter.Capabilities()
	call, offered := caps.callUnder(access)
	if !offered {
		return "", fmt.Errorf("%s cannot take a script's call under permission_profile %s; "+
			"choose another agent, such as claude or codex", caps.DisplayName, access)
	}
	caps.oneShot = call.args
	caps.oneShotEnv = call.env
	if fitter, ok := adapter.(callFitter); ok {
		more, err := fitter.fitCall(dir, access)
		if err != nil {
			return "", err
		}
		caps.oneShot = slices.Concat(caps.oneShot, more)
	}
	return i.call(ctx, caps, dir, prompt, model, effort)
}
