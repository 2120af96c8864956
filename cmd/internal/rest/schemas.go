package rest

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

type typeSchemas = map[reflect.Type]*jsonschema.Schema

// must is for what depends only on types of ours.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// requestSchema is strict: a field that is misspelled or null would otherwise be dropped in silence.
func requestSchema[In any]() *jsonschema.Schema {
	limit := between(1, float64(api.MaxLimit))
	limit.Description = fmt.Sprintf("%d by default.", api.DefaultLimit)
	types := typeSchemas{
		reflect.TypeFor[schema.Pins](): pinsSchema(),
		reflect.TypeFor[int]():         between(0, math.MaxInt32),
		reflect.TypeFor[api.Limit]():   limit,
	}
	oneOfOrEmpty(types, schema.Priorities()...)
	oneOfOrEmpty(types, schema.PermissionModes()...)
	oneOfOrEmpty(types, schema.NewSide, schema.OldSide)
	oneOfOrEmpty(types, schema.ColumnKinds()...)
	oneOfOrEmpty(types, schema.TargetMain, schema.TargetIsolated)
	oneOfOrEmpty(types, schema.SpawnOrResume, schema.SpawnAlwaysNew)
	oneOfOrEmpty(types, schema.PlanManual, schema.PlanAutomatic)
	root := must(jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: types}))
	api.WalkSchema(root, api.DropNull)
	return root
}

func pinsSchema() *jsonschema.Schema {
	nothing := &jsonschema.Schema{Not: &jsonschema.Schema{}}
	pins := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: nothing}
	for _, pin := range schema.AllPins() {
		pins.Properties[string(pin)] = &jsonschema.Schema{Type: "string"}
		pins.PropertyOrder = append(pins.PropertyOrder, string(pin))
	}
	return pins
}

// responseSchema is open, since later versions may add fields.
func responseSchema(t reflect.Type, types typeSchemas) *jsonschema.Schema {
	types[reflect.TypeFor[time.Time]()] = &jsonschema.Schema{Type: "string", Format: "date-time"}
	root := must(jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: types}))
	api.WalkSchema(root, func(s *jsonschema.Schema) {
		if s.Properties != nil {
			s.AdditionalProperties = nil
		}
		if s.Items != nil {
			api.DropNull(s)
		}
	})
	// This is the one list that is null where nobody has looked, and so differs from an empty one.
	api.WalkSchema(root, func(s *jsonschema.Schema) {
		if list := s.Properties["conflictsWith"]; list != nil {
			list.Type = ""
			list.Types = []string{"null", "array"}
		}
	})
	return root
}

func between(least, most float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: &least, Maximum: &most}
}

// oneOfOrEmpty lists the values of a type, and the empty one that clears a field.
func oneOfOrEmpty[T ~string](types typeSchemas, values ...T) {
	types[reflect.TypeFor[T]()] = api.Enum(append(values, "")...)
}

// inWords says what a field of a request must be. The validator's own words quote the value, however long.
func inWords(s *jsonschema.Schema) string {
	switch {
	case s.Enum != nil:
		return "one of " + strings.Trim(fmt.Sprintf("%q", s.Enum), "[]")
	case s.Type == "integer":
		return fmt.Sprintf("a whole number from %.0f to %.0f", *s.Minimum, *s.Maximum)
	case s.Type == "boolean":
		return "true or false"
	case s.Type == "array":
		return "a list of strings"
	case s.Type == "object":
		return "an object with strings under any of " + strings.Join(s.PropertyOrder, ", ")
	}
	return "a string"
}
