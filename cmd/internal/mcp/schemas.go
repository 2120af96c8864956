package mcp

import (
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
	"kangentic/schema"
)

type typeSchemas = map[reflect.Type]*jsonschema.Schema

func schemaOf[In any]() *jsonschema.Schema {
	input, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: choices()})
	if err != nil {
		panic(err) // In is a type of ours
	}
	api.WalkSchema(input, func(s *jsonschema.Schema) {
		api.DropNull(s) // "or null" costs tokens, and some models' APIs refuse it
		if s.Type == "integer" {
			s.Minimum = new(0.0)
		}
	})
	return input
}

// choices describes the types that have a fixed set of values.
func choices() typeSchemas {
	types := typeSchemas{
		// A mode may be empty. Some models' APIs refuse an enum that has an empty value, so this one is only described.
		reflect.TypeFor[schema.PermissionMode](): {Type: "string", Description: fmt.Sprint(schema.PermissionModes())},
	}
	oneOf(types, schema.Priorities()...)
	oneOf(types, schema.AutomationTypes()...)
	oneOf(types, schema.MessageImmediate, schema.MessageDeferred)
	oneOf(types, schema.TargetMain, schema.TargetIsolated)
	oneOf(types, schema.SpawnOrResume, schema.SpawnAlwaysNew)
	oneOf(types, schema.PlanManual, schema.PlanAutomatic)
	oneOf(types, schema.NewSide, schema.OldSide)
	oneOf(types, onEnter, onTurnEnd, onExit)
	oneOf(types, deliverNow, deliverIdle)
	oneOf(types, scopeBoard, scopeBacklog, scopeBoth)
	oneOf(types, statusActive, statusCompleted, statusAll)
	oneOf(types, viewFull, viewResponses, viewResult)
	oneOf(types, periodToday, periodWeek, periodMonth, periodAll)
	oneOf(types, hooks.Groupings()...)
	oneOf(types, hooks.Deliveries()...)
	return types
}

func oneOf[T ~string](types typeSchemas, values ...T) {
	types[reflect.TypeFor[T]()] = api.Enum(values...)
}
