package api

import (
	"encoding/json"
	"io"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/schema"
)

// WriteJSON writes a value on one line. It leaves <, > and & as they are, which is shorter and easier to read.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Update turns an optional argument into a change, which leaves the key alone if the argument is absent.
func Update[T any](argument *T) schema.Update[T] {
	if argument == nil {
		return schema.Update[T]{}
	}
	return schema.To(*argument)
}

// Enum returns the schema of a string that must be one of the values.
func Enum[T ~string](values ...T) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Enum: Map(values, func(value T) any { return string(value) })}
}

// WalkSchema visits a schema, and then each schema inside it.
func WalkSchema(s *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	if s == nil {
		return
	}
	visit(s)
	for _, property := range s.Properties {
		WalkSchema(property, visit)
	}
	WalkSchema(s.Items, visit)
	WalkSchema(s.AdditionalProperties, visit)
}

// DropNull takes "or null" out of the schema of a pointer or a slice.
func DropNull(s *jsonschema.Schema) {
	if len(s.Types) == 2 && s.Types[0] == "null" {
		s.Type = s.Types[1]
		s.Types = nil
	}
}
