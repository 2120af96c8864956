package config

import (
	"context"
	"slices"
	"strings"
	"sync"

	"kangentic/adapters"
	"kangentic/gitboard/home"
	"kangentic/schema"
)

// Catalog returns the agents that a config knows.
func Catalog(config *schema.Config) adapters.Catalog {
	return adapters.Catalog{Custom: config.Agent.Custom, Paths: config.Agent.CLIPaths, CacheDir: home.UserCache()}
}

// RouteModel reads a model as definitions and the config write it: MODEL, AGENT:MODEL, PROVIDER:MODEL, or auto.
// The agent is empty if the model names none.
func RouteModel(config *schema.Config, role, written string) (agent schema.AgentName, model string) {
	if written == schema.AutoModel {
		written = config.Agent.RoleModels[schema.AgentName(role)]
	}
	prefix, model, hasPrefix := strings.Cut(written, ":")
	providers := map[string]schema.AgentName{"anthropic": "claude", "openai": "codex", "google": "gemini"}
	if agent, isProvider := providers[prefix]; isProvider {
		return agent, model
	}
	if hasPrefix && slices.Contains(Catalog(config).Names(), schema.AgentName(prefix)) {
		return schema.AgentName(prefix), model
	}
	return "", written // a model's own name can hold a colon
}

// Agent is an agent CLI, and whether it can be run here.
type Agent struct {
	Name      schema.AgentName `json:"name"`
	Installed bool             `json:"installed"`
	Default   bool             `json:"default"`
	Custom    bool             `json:"custom"`
	Path      string           `json:"path"`
	Version   string           `json:"version"`
	// Problem says why it cannot, and what to do.
	Problem string `json:"problem,omitempty"`
}

// Agents looks for every agent that the config of dir knows. It also works outside a repository.
func Agents(ctx context.Context, dir string) ([]Agent, error) {
	config, err := inReadable(dir)
	if err != nil {
		return nil, err
	}
	names := Catalog(&config).Names()
	if !slices.Contains(names, config.Agent.Default) {
		names = append(names, config.Agent.Default)
	}
	agents := make([]Agent, len(names))
	var probes sync.WaitGroup
	for i, name := range names {
		probes.Go(func() { agents[i] = probe(ctx, &config, name) })
	}
	probes.Wait()
	return agents, nil
}

func probe(ctx context.Context, config *schema.Config, name schema.AgentName) Agent {
	found, err := Catalog(config).Detect(ctx, name)
	_, custom := config.Agent.Custom[name]
	agent := Agent{
		Name:      name,
		Installed: err == nil,
		Default:   name == config.Agent.Default,
		Custom:    custom,
		Path:      found.Path,
		Version:   found.Version,
	}
	if err != nil {
		agent.Problem = err.Error()
	}
	return agent
}
