package mcp

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

// effect is what a tool does to the board, as a hint to the client.
type effect string

const (
	reads    effect = "reads"
	adds     effect = "adds"
	replaces effect = "replaces or removes"
)

func (e effect) annotations() *sdk.ToolAnnotations {
	if e == reads {
		return &sdk.ToolAnnotations{ReadOnlyHint: true}
	}
	return &sdk.ToolAnnotations{DestructiveHint: new(e == replaces)}
}

type tool struct {
	name        string
	description string
	effect      effect
	input       *jsonschema.Schema
	// addTo takes the names of all the server's tools, since an answer may name another.
	addTo func(server *sdk.Server, options Options, offered []string)
}

// group is a section of the tool reference.
type group struct {
	title string
	tools []tool
}

func groupsOf(set schema.ToolSet) []group {
	switch set {
	case schema.KangenticTools:
		return []group{
			{title: "Tasks", tools: slices.Concat(taskTools(), findingTools(), diffTools(), updateTools())},
			{title: "Comments", tools: commentTools()},
			{title: "Code review", tools: threadTools()},
			{title: "Checks", tools: checkTools()},
			{title: "Backlog", tools: backlogTools()},
			{title: "Board", tools: slices.Concat(boardTools(), columnTools(), automationTools(), profileTools())},
			{title: "Workflows", tools: workflowTools()},
			{title: "Sessions", tools: slices.Concat(sessionTools(), attemptTools(), portTools())},
			{title: "Diagnostics", tools: diagnosticTools()},
		}
	case schema.KanbanTools:
		return []group{{title: "The kanban tool set", tools: kanbanTools()}}
	}
	return nil
}

func toolsOf(set schema.ToolSet) []tool {
	var tools []tool
	for _, group := range groupsOf(set) {
		tools = append(tools, group.tools...)
	}
	return tools
}

func namesOf(tools []tool) []string { return api.Map(tools, func(t tool) string { return t.name }) }

// define makes a tool whose arguments are the fields of In.
func define[In, Out any](name string, does effect, description string, run func(*call, In) (Out, error)) tool {
	t := tool{name: name, description: description, effect: does, input: schemaOf[In]()}
	t.addTo = func(server *sdk.Server, options Options, offered []string) {
		declared := &sdk.Tool{Name: name, Description: description, InputSchema: t.input, Annotations: does.annotations()}
		sdk.AddTool(server, declared, handlerOf(run, options, offered))
	}
	return t
}

func handlerOf[In, Out any](run func(*call, In) (Out, error), options Options, offered []string) sdk.ToolHandlerFor[In, any] {
	return func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		c := &call{Call: api.Call{Ctx: ctx}, dir: options.Dir, agent: cmp.Or(options.Agent, agentOf(request.ClientInfo()))}
		out, err := openAndRun(c, in, run)
		words := adviser{offered: offered, project: projectIn(in)}
		notices := api.Map(c.Notices, words.notice)
		if err != nil {
			return failure(words.problem(err), notices), nil, nil
		}
		result, err := success(out, notices)
		return result, nil, err
	}
}

func openAndRun[In, Out any](c *call, in In, run func(*call, In) (Out, error)) (Out, error) {
	var none Out
	options, err := c.optionsFor(projectIn(in))
	if err != nil {
		return none, err
	}
	if err := c.Open(options); err != nil {
		return none, err
	}
	defer c.Project.Close()
	return run(c, in)
}
