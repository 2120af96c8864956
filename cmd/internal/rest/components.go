package rest

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/schema"
)

const componentPrefix = "#/components/schemas/"

// add names a schema in the OpenAPI document, and returns a reference to it.
func (c components) add(name string, described *jsonschema.Schema) *jsonschema.Schema {
	name = strings.ToUpper(name[:1]) + name[1:]
	c.Schemas[name] = described
	return &jsonschema.Schema{Ref: componentPrefix + name}
}

// addType describes the body of a success, under the name of its Go type.
func (c components) addType(t reflect.Type) *jsonschema.Schema {
	switch value := reflect.Zero(t).Interface().(type) {
	case map[string]any:
		return &jsonschema.Schema{Type: "object"}
	case interface{ ItemType() reflect.Type }:
		item := value.ItemType()
		return c.add(item.Name()+"Page", responseSchema(t, typeSchemas{item: c.addType(item)}))
	case schema.Column:
		return c.add(t.Name(), responseSchema(reflect.TypeFor[columnKeys](), typeSchemas{}))
	case countedColumn:
		column := c.addType(reflect.TypeFor[schema.Column]())
		counts := responseSchema(t, typeSchemas{})
		return c.add(t.Name(), &jsonschema.Schema{AllOf: []*jsonschema.Schema{column, counts}})
	}
	return c.add(t.Name(), responseSchema(t, typeSchemas{}))
}

// addEnvelope describes the envelope around a body, which must be a reference.
func (c components) addEnvelope(body *jsonschema.Schema) *jsonschema.Schema {
	types := typeSchemas{reflect.TypeFor[schema.Notice](): c.addNotice()}
	described := responseSchema(reflect.TypeFor[envelope](), types)
	described.Properties["result"] = body
	return c.add(strings.TrimPrefix(body.Ref, componentPrefix)+"Envelope", described)
}

func (c components) addProblem() *jsonschema.Schema {
	types := typeSchemas{
		reflect.TypeFor[schema.Action](): c.addAction(),
		reflect.TypeFor[schema.Notice](): c.addNotice(),
	}
	return c.add("Problem", explained(responseSchema(reflect.TypeFor[problem](), types), map[string]string{
		"error": "For people. Its wording may change.",
		"kind": "unknown, invalid, forbidden, conflict, unapproved, outdated, failed or interrupted. " +
			"Later versions may add kinds.",
		"next": "The actions that the error names, in order.",
	}))
}

func (c components) addNotice() *jsonschema.Schema {
	types := typeSchemas{reflect.TypeFor[schema.Action](): c.addAction()}
	return c.add("Notice", explained(responseSchema(reflect.TypeFor[schema.Notice](), types), map[string]string{
		"kind":     "What it is about, such as layout or session, or the kind of an error that did not stop the operation.",
		"severity": "info, note, warning or error.",
		"text":     "For people. Its wording may change.",
		"next":     "The actions that the text names, in order.",
	}))
}

func (c components) addAction() *jsonschema.Schema {
	return c.add("Action", explained(responseSchema(reflect.TypeFor[schema.Action](), typeSchemas{}), map[string]string{
		"op":      "The name of the command that does it, such as spawn or workflow resume.",
		"task":    "The id of the task to act on, in full or short.",
		"args":    "Further operands. A word in capitals stands for a value that the client must choose.",
		"options": "Named arguments. A switch has no value.",
	}))
}

// explained describes the properties of a type that has no jsonschema tags.
func explained(object *jsonschema.Schema, descriptions map[string]string) *jsonschema.Schema {
	for name, description := range descriptions {
		object.Properties[name].Description = description
	}
	return object
}
