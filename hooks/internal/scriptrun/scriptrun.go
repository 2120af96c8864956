// Package scriptrun carries out the run of a script column. The script runs as a session whose agent is this
// program, so it is queued, timed, watched and stopped as any agent is.
package scriptrun

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"kangentic/adapters"
	"kangentic/adapters/selfcall"
	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/config"
	"kangentic/hooks/internal/script"
	"kangentic/hooks/internal/transition"
	"kangentic/schema"
)

// Job is the definition as it was approved, and the card as it was, when the run started.
type Job struct {
	private.Versioned
	Definition schema.Definition `json:"definition"`
	Card       Card              `json:"card"`
	// Agent, Model and Effort answer the script's questions, unless the config gives their role a model.
	Agent  schema.AgentName `json:"agent"`
	Model  string           `json:"model"`
	Effort string           `json:"effort"`
}

// Card is the task as the script sees it.
type Card struct {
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

// Agent returns this program as the agent of a task's script.
func Agent(board home.Board, id schema.TaskID) (adapters.Installation, error) {
	self, err := selfcall.Program()
	if err != nil {
		return adapters.Installation{}, err
	}
	call := selfcall.Script{Board: board, Task: id}
	return adapters.Installation{
		Name:        transition.ScriptAgent,
		DisplayName: "the script",
		Path:        self,
		Custom:      true,
		Args:        append(call.Args(), "{{prompt}}"), // a custom agent must take its prompt somewhere
	}, nil
}

// Save leaves the job where the script's process finds it.
func (job Job) Save(board home.Board) error {
	job.Versioned = private.Current()
	return private.WriteJSON(board.ScriptJob(job.Card.ID), job)
}

// Run is the life of a script's process. What goes wrong in the script is a failure, with the cause as its reply.
func Run(ctx context.Context, board home.Board, id schema.TaskID, out io.Writer) error {
	var job Job
	if _, err := private.ReadJSON(board.ScriptJob(id), &job); err != nil {
		return err
	}
	settings, err := config.Read(config.Of(board.Clone))
	if err != nil {
		return err
	}
	card, err := json.Marshal(job.Card)
	if err != nil {
		return err
	}
	sessions := session.Open(board.Clone.Sessions())
	if err := sessions.Report(ctx, id, session.ActivityRunning, ""); err != nil {
		return err
	}
	program := script.Script{
		Source: job.Definition.Body,
		Line:   job.Definition.BodyLine,
		Card:   string(card),
		Log:    func(line string) { fmt.Fprintln(out, schema.Printable(line)) },
		Ask: func(ctx context.Context, role, prompt string) (string, error) {
			return job.ask(ctx, &settings, role, prompt)
		},
	}
	reply, err := program.Run(ctx)
	if err != nil {
		reply = fmt.Sprintf("%s: %v\nVERDICT: %s", job.Definition.Name, err, schema.Failure)
	}
	// The verdict is at the end, so a long reply loses its start.
	start := max(len(reply)-schema.MaxTextBytes, 0)
	reply = strings.ToValidUTF8(reply[start:], "")
	fmt.Fprintln(out, schema.Printable(reply))
	return sessions.Report(ctx, id, session.ActivityDone, reply)
}

func (job Job) ask(ctx context.Context, settings *schema.Config, role, prompt string) (string, error) {
	agent, model := config.RouteModel(settings, role, schema.AutoModel)
	if agent == "" {
		agent = job.Agent
		model = cmp.Or(model, job.Model)
	}
	installation, err := config.Catalog(settings).Detect(ctx, agent)
	if err != nil {
		return "", err
	}
	return installation.Work(ctx, ".", prompt, model, job.Effort, job.Definition.Access)
}
