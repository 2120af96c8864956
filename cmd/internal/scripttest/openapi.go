package scripttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

const documentPath = "/api/openapi.json"

type operation struct {
	ID        string `json:"operationId"`
	Responses map[string]struct {
		Content map[string]struct {
			Schema struct {
				Ref string `json:"$ref"`
			}
		}
	}
}

// readDocument returns the OpenAPI document of the server at $SERVER, with its operations by path and method.
func readDocument(ts *testscript.TestScript) (text []byte, paths map[string]map[string]operation) {
	response, err := http.DefaultClient.Do(newRequest(ts, http.MethodGet, documentPath))
	ts.Check(err)
	defer func() { _ = response.Body.Close() }()
	text, err = io.ReadAll(response.Body)
	ts.Check(err)
	var document struct {
		Paths map[string]map[string]operation
	}
	ts.Check(json.Unmarshal(text, &document))
	return text, document.Paths
}

// checkDocumented fails on a success whose route, status, media type or body the document does not describe.
func checkDocumented(ts *testscript.TestScript, response *http.Response, body []byte) {
	r := response.Request
	if response.StatusCode >= http.StatusBadRequest || r.URL.Path == "/mcp" || ts.Getenv("TOKEN") == "" {
		return
	}
	text, paths := readDocument(ts)
	var op operation
	for path, methods := range paths {
		if matchesRoute(path, r.URL.EscapedPath()) {
			op = methods[strings.ToLower(r.Method)]
		}
	}
	content, found := op.Responses[strconv.Itoa(response.StatusCode)].Content[response.Header.Get("Content-Type")]
	if !found {
		ts.Fatalf("the OpenAPI document lacks this answer")
	}
	ts.Setenv("OPERATIONS", ts.Getenv("OPERATIONS")+" "+op.ID)
	if body == nil || content.Schema.Ref == "" {
		return
	}
	const url = "embedded:///openapi.json"
	compiler := jsonschema.NewCompiler()
	ts.Check(compiler.AddResource(url, bytes.NewReader(text)))
	rules, err := compiler.Compile(url + content.Schema.Ref)
	ts.Check(err)
	var value any
	ts.Check(json.Unmarshal(body, &value))
	ts.Check(rules.Validate(value))
}

var routeParameter = regexp.MustCompile(`\{\w+\}`)

// matchesRoute reports whether a path is an instance of a route such as /api/tasks/{id}.
func matchesRoute(route, path string) bool {
	pattern := "^" + routeParameter.ReplaceAllString(route, "[^/]+") + "$"
	return regexp.MustCompile(pattern).MatchString(path)
}

// unusedRoutes is `unused`: it prints the documented operations that the script has not yet called with success.
func unusedRoutes(ts *testscript.TestScript, _ bool, _ []string) {
	_, paths := readDocument(ts)
	out := ts.Stdout()
	used := strings.Fields(ts.Getenv("OPERATIONS"))
	for _, methods := range paths {
		for _, op := range methods {
			if !slices.Contains(used, op.ID) {
				fmt.Fprintln(out, op.ID)
			}
		}
	}
}
