package mcp

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kangentic/hooks"
	"kangentic/schema"
)

// effect is what a tool does to the board, as a hint to the client.
type effect string

const (
	reads    effect = "reads"
	adds     effect = "adds"
	replaces effect = "replaces or removes"
)

type tool struct {
	name, description string
	effect            effect
	input             *jsonschema.Schema
	addTo             func(*sdk.Server, Options)
}

type group struct {
	title string
	tools []tool
}

func groupsOf(set schema.ToolSet) []group {
	switch set {
	case schema.KangenticTools:
		return []group{
			{"Tasks", slices.Concat(taskTools(), findingTools())}, {"Comments", commentTools()}, {"Backlog", backlogTools()},
			{"Board", slices.Concat(boardTools(), layoutTools())}, {"Workflows", workflowTools()},
			{"Sessions", sessionTools()}, {"Diagnostics", diagnosticTools()},
		}
	case schema.KanbanTools:
		return []group{{"The kanban tool set", kanbanTools()}}
	}
	return nil
}

// define makes a tool whose arguments are the fields of In.
func define[In, Out any](name string, does effect, description string, run func(*call, In) (Out, error)) tool {
	t := tool{name: name, description: description, effect: does, input: schemaOf[In]()}
	hints := &sdk.ToolAnnotations{ReadOnlyHint: does == reads}
	if does != reads {
		hints.DestructiveHint = new(does == replaces)
	}
	t.addTo = func(server *sdk.Server, options Options) {
		declared := &sdk.Tool{Name: name, Description: description, InputSchema: t.input, Annotations: hints}
		sdk.AddTool(server, declared, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
			c := &call{ctx: ctx, options: hooks.Options{Dir: options.Dir, Agent: cmp.Or(options.Agent, agentOf(request.ClientInfo()))}}
			c.options.Notify = func(text string) { c.notices = append(c.notices, text) }
			result, err := perform(c, in, run)
			return result, nil, err
		})
	}
	return t
}

func perform[In, Out any](c *call, in In, run func(*call, In) (Out, error)) (result *sdk.CallToolResult, err error) {
	var project string
	if scoped, ok := any(in).(interface{ project() string }); ok {
		project = scoped.project()
	}
	if c.Project, err = c.open(project); err != nil {
		return nil, err
	}
	defer c.Close()
	out, err := run(c, in)
	if err != nil {
		return nil, withToolNames(err)
	}
	return answer(out, c.notices)
}

func schemaOf[In any]() *jsonschema.Schema {
	choices := map[reflect.Type]*jsonschema.Schema{}
	oneOf(choices, schema.Priorities()...)
	oneOf(choices, append(schema.PermissionModes(), "")...)
	oneOf(choices, schema.AutomationTypes()...)
	oneOf(choices, schema.MessageImmediate, schema.MessageDeferred)
	oneOf(choices, schema.TargetMain, schema.TargetIsolated)
	oneOf(choices, schema.SpawnOrResume, schema.SpawnAlwaysNew)
	oneOf(choices, schema.PlanManual, schema.PlanAutomatic)
	oneOf(choices, onEnter, onTurnEnd, onExit)
	oneOf(choices, deliverNow, deliverIdle)
	oneOf(choices, scopeBoard, scopeBacklog, scopeBoth)
	oneOf(choices, statusActive, statusCompleted, statusAll)
	oneOf(choices, viewFull, viewResponses, viewResult)
	oneOf(choices, periodToday, periodWeek, periodMonth, periodAll)
	oneOf(choices, hooks.Groupings()...)
	oneOf(choices, hooks.Deliveries()...)
	input, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: choices})
	if err != nil {
		panic(err) // In is a type of ours
	}
	simplify(input)
	return input
}

// oneOf lists a type's values. Some models' APIs refuse an empty one, so a type that has it is only described.
func oneOf[T ~string](choices map[reflect.Type]*jsonschema.Schema, values ...T) {
	listed := &jsonschema.Schema{Type: "string"}
	if last := len(values) - 1; values[last] == "" {
		listed.Description = fmt.Sprint(values[:last])
	} else {
		for _, value := range values {
			listed.Enum = append(listed.Enum, string(value))
		}
	}
	choices[reflect.TypeFor[T]()] = listed
}

// simplify drops "or null", which costs tokens and which some models' APIs refuse. No number here is negative.
func simplify(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type = s.Types[1]
		s.Types = nil
	}
	if s.Type == "integer" {
		s.Minimum = new(0.0)
	}
	for _, property := range s.Properties {
		simplify(property)
	}
	simplify(s.Items)
	simplify(s.AdditionalProperties)
}
