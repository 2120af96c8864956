package rest

import (
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/schema"
)

const documentPath = "/api/openapi.json"

// The parts of OpenAPI 3.1 that the routes need.
type (
	document struct {
		OpenAPI    string                          `json:"openapi"`
		Info       info                            `json:"info"`
		Security   []map[string][]string           `json:"security"`
		Paths      map[string]map[string]operation `json:"paths"`
		Components components                      `json:"components"`
	}
	info struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	}
	components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]securityScheme     `json:"securitySchemes"`
	}
	securityScheme struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme,omitempty"`
		In     string `json:"in,omitempty"`
		Name   string `json:"name,omitempty"`
	}
	operation struct {
		ID         string             `json:"operationId"`
		Summary    string             `json:"summary"`
		Parameters []parameter        `json:"parameters"`
		Body       payload            `json:"requestBody,omitzero"`
		Responses  map[string]payload `json:"responses"`
	}
	parameter struct {
		Name        string             `json:"name"`
		In          string             `json:"in"`
		Description string             `json:"description,omitempty"`
		Required    bool               `json:"required,omitempty"`
		Schema      *jsonschema.Schema `json:"schema"`
	}
	payload struct {
		Description string           `json:"description,omitempty"`
		Required    bool             `json:"required,omitempty"`
		Content     map[string]media `json:"content"`
	}
	media struct {
		Schema *jsonschema.Schema `json:"schema"`
	}
)

// documentRoute serves the description of the other routes, and of itself.
func documentRoute(others []route, version string) route {
	rt := newRoute[struct{}]("GET "+documentPath, "getOpenAPI", "Get this document.")
	rt.answers = []answer{{http.StatusOK, "OK", reflect.TypeFor[map[string]any]()}}
	rt.serve = func(x *exchange) error {
		write(x.w, http.StatusOK, describe(append([]route{rt}, others...), version))
		return nil
	}
	return rt
}

func describe(routes []route, version string) document {
	d := document{
		OpenAPI:  "3.1.0",
		Info:     info{"kangentic", version, "The kanban board of one git repository. The same server speaks MCP over streamable HTTP at /mcp."},
		Security: []map[string][]string{{"bearer": {}}, {"header": {}}},
		Paths:    map[string]map[string]operation{},
		Components: components{map[string]*jsonschema.Schema{}, map[string]securityScheme{
			"bearer": {Type: "http", Scheme: "bearer"}, "header": {Type: "apiKey", In: "header", Name: tokenHeader},
		}},
	}
	for _, rt := range routes {
		op := operation{ID: rt.name, Summary: rt.summary, Parameters: rt.input.parameters(), Responses: map[string]payload{
			"default": d.Components.response(answer{description: "A refusal or a failure.", body: reflect.TypeFor[problem]()}),
		}}
		if rt.input.inBody && len(rt.input.rules) > 0 {
			op.Body = payload{Required: len(rt.input.rest.Required) > 0, Content: map[string]media{"application/json": {rt.input.rest}}}
		}
		for _, answer := range rt.answers {
			op.Responses[strconv.Itoa(answer.status)] = d.Components.response(answer)
		}
		if d.Paths[rt.path] == nil {
			d.Paths[rt.path] = map[string]operation{}
		}
		d.Paths[rt.path][strings.ToLower(rt.method)] = op
	}
	return d
}

func (in input) parameters() (list []parameter) {
	text := &jsonschema.Schema{Type: "string"}
	for _, name := range in.path {
		list = append(list, parameter{
			Name: name,
			In:   "path",
			Description: map[string]string{
				"task": "Its id, the start of that, its branch or a unique part of its title.", "column": "Its name, or the start of that.",
			}[name],
			Required: true,
			Schema:   text,
		})
	}
	for _, name := range in.rest.PropertyOrder {
		property := in.rest.Properties[name]
		if !in.inBody {
			list = append(list, parameter{
				Name:        name,
				In:          "query",
				Description: property.Description,
				Required:    false,
				Schema:      property,
			})
		}
	}
	return append(list, parameter{
		Name:        agentHeader,
		In:          "header",
		Description: "Act as this agent, with its permissions.",
		Required:    false,
		Schema:      text,
	})
}

func (c components) response(a answer) payload {
	mediaType := "application/json"
	if a.body == reflect.TypeFor[events]() {
		mediaType = "text/event-stream"
	}
	return payload{Description: a.description, Content: map[string]media{mediaType: {c.refer(a.body)}}}
}

// refer returns a type's schema: for a named type, a reference to a component.
func (c components) refer(t reflect.Type) *jsonschema.Schema {
	name := t.Name()
	types := typeSchemas{}
	switch value := reflect.Zero(t).Interface().(type) {
	case map[string]any:
		return &jsonschema.Schema{Type: "object"}
	case interface{ itemType() reflect.Type }:
		name = value.itemType().Name() + "Page"
		types[value.itemType()] = c.refer(value.itemType())
	case schema.Column:
		t = reflect.TypeFor[columnKeys]()
	}
	described := responseSchema(t, types)
	if t == reflect.TypeFor[countedColumn]() {
		described = &jsonschema.Schema{AllOf: []*jsonschema.Schema{c.refer(reflect.TypeFor[schema.Column]()), described}}
	}
	name = strings.ToUpper(name[:1]) + name[1:]
	c.Schemas[name] = described
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}
