package rest

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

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
	pins := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	for _, pin := range schema.AllPins() {
		pins.Properties[string(pin)], pins.PropertyOrder = &jsonschema.Schema{Type: "string"}, append(pins.PropertyOrder, string(pin))
	}
	types := typeSchemas{
		reflect.TypeFor[schema.Pins](): pins,
		reflect.TypeFor[int]():         between(0, math.MaxInt32),
		reflect.TypeFor[pageSize]():    between(1, largestPage),
	}
	oneOf(types, append(schema.Priorities(), "")...)
	oneOf(types, append(schema.PermissionModes(), "")...)
	oneOf(types, append(schema.ColumnKinds(), "")...)
	oneOf(types, schema.TargetMain, schema.TargetIsolated, "")
	oneOf(types, schema.SpawnOrResume, schema.SpawnAlwaysNew, "")
	oneOf(types, schema.PlanManual, schema.PlanAutomatic, "")
	root := must(jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: types}))
	walk(root, dropNull)
	return root
}

// responseSchema is open, since later versions may add fields.
func responseSchema(t reflect.Type, types typeSchemas) *jsonschema.Schema {
	types[reflect.TypeFor[time.Time]()] = &jsonschema.Schema{Type: "string", Format: "date-time"}
	root := must(jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: types}))
	walk(root, func(s *jsonschema.Schema) {
		if s.Properties != nil {
			s.AdditionalProperties = nil
		} else if s.Items != nil {
			dropNull(s)
		}
	})
	return root
}

func between(least, most float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: &least, Maximum: &most}
}

func oneOf[T ~string](types typeSchemas, values ...T) {
	listed := &jsonschema.Schema{Type: "string"}
	for _, value := range values {
		listed.Enum = append(listed.Enum, string(value))
	}
	types[reflect.TypeFor[T]()] = listed
}

func walk(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	for _, property := range s.Properties {
		walk(property, visit)
	}
	walk(s.Items, visit)
}

func dropNull(s *jsonschema.Schema) {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type = s.Types[1]
		s.Types = nil
	}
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
