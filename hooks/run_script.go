package hooks

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/script"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// A script runs as a session whose agent is this program. So it is queued, timed, watched and stopped as any agent is.

// scriptJob is the definition as it was approved, and the card as it was, when the run started.
type scriptJob struct {
	private.Versioned
	Definition schema.Definition `json:"definition"`
	Card       scriptCard        `json:"card"`
	Agent      schema.AgentName  `json:"agent"`
	Model      string            `json:"model"`
	Effort     string            `json:"effort"`
}

type scriptCard struct {
	ID          schema.TaskID   `json:"id"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Column      string          `json:"column"`
	Priority    schema.Priority `json:"priority"`
	Labels      []schema.Label  `json:"labels"`
	Assignee    string          `json:"assignee"`
	Branch      schema.Branch   `json:"branch"`
	// Failure is the reply or the rejection that sent the card back, if one did.
	Failure string `json:"failure"`
}

func scriptJobPath(commonDir string, id schema.TaskID) string {
	return filepath.Join(commonDir, "kangentic", "scripts", string(id)+".json")
}

func (t *transit) scriptRunner() (adapters.Installation, error) {
	self, err := os.Executable()
	return adapters.Installation{
		Name: transition.ScriptAgent, DisplayName: "the script", Path: self, Custom: true,
		Args: []string{"internal", "script", t.repo.CommonDir, string(t.id), "{{prompt}}"},
	}, err
}

func (t *transit) writeScriptJob() error {
	card := t.card
	job := scriptJob{
		Versioned: private.Current(), Definition: t.definition,
		Card: scriptCard{
			ID:          card.ID,
			Title:       card.Title,
			Description: card.Description,
			Column:      t.to.Name,
			Priority:    card.Priority,
			Labels:      orEmpty(card.Labels),
			Assignee:    card.Assignee,
			Branch:      card.Branch,
			Failure:     "",
		},
		Agent: cmp.Or(t.defined.AgentOverride, t.config.Agent.Default), Model: t.defined.ModelOverride, Effort: t.defined.EffortOverride,
	}
	if t.setback != nil {
		job.Card.Failure = t.setback.Text
	}
	return private.WriteJSON(scriptJobPath(t.repo.CommonDir, t.id), job)
}

// RunScript is the life of a script's process. What goes wrong in the script is a failure, with the cause as its reply.
func RunScript(ctx context.Context, commonDir string, id schema.TaskID, out io.Writer) error {
	var job scriptJob
	if _, err := private.ReadJSON(scriptJobPath(commonDir, id), &job); err != nil {
		return err
	}
	config, err := ConfigIn(commonDir)
	if err != nil {
		return err
	}
	card, err := json.Marshal(job.Card)
	if err != nil {
		return err
	}
	sessions := sessionsIn(commonDir)
	if err := sessions.Report(ctx, id, session.ActivityRunning, ""); err != nil {
		return err
	}
	reply, err := script.Script{
		Source: job.Definition.Body, Line: job.Definition.BodyLine, Card: string(card),
		Log: func(line string) { fmt.Fprintln(out, schema.Printable(line)) },
		Ask: func(ctx context.Context, role, prompt string) (string, error) {
			return job.ask(ctx, config, role, prompt)
		},
	}.Run(ctx)
	if err != nil {
		reply = fmt.Sprintf("%s: %v\nVERDICT: %s", job.Definition.Name, err, schema.Failure)
	}
	reply = strings.ToValidUTF8(reply[max(len(reply)-schema.MaxTextBytes, 0):], "")
	fmt.Fprintln(out, schema.Printable(reply))
	return sessions.Report(ctx, id, session.ActivityDone, reply)
}

func (job scriptJob) ask(ctx context.Context, config schema.Config, role, prompt string) (string, error) {
	agent, model := routeModel(config, role, schema.AutoModel)
	if agent == "" {
		agent = job.Agent
		model = cmp.Or(model, job.Model)
	}
	installation, err := catalogOf(config).Detect(ctx, agent)
	if err != nil {
		return "", err
	}
	return installation.Work(ctx, ".", prompt, model, job.Effort, job.Definition.Access)
}
