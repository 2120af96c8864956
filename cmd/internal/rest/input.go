package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/schema"
)

// input is what a route takes. A field that its path names comes from there;
// the others come from the body of a POST or PATCH, and otherwise from the query.
type input struct {
	path []string
	// rest describes the others.
	rest   *jsonschema.Schema
	rules  map[string]*jsonschema.Resolved
	inBody bool
}

// arguments is a request's fields, as decoded JSON.
type arguments map[string]any

func inputOf[In any](method, path string) input {
	in := input{rest: requestSchema[In](), rules: map[string]*jsonschema.Resolved{}, inBody: method == http.MethodPost || method == http.MethodPatch}
	for name, property := range in.rest.Properties {
		if strings.Contains(path, "{"+name+"}") {
			in.path = append(in.path, name)
			delete(in.rest.Properties, name)
		} else {
			in.rules[name] = must(property.Resolve(nil))
		}
	}
	inPath := func(name string) bool { return slices.Contains(in.path, name) }
	in.rest.Required = slices.DeleteFunc(in.rest.Required, inPath)
	in.rest.PropertyOrder = slices.DeleteFunc(in.rest.PropertyOrder, inPath)
	return in
}

// read checks the fields one by one, so that an error can name one, and stores them in the struct that into points to.
func (in input) read(r *http.Request, into any) (given arguments, err error) {
	if !in.inBody {
		given, err = in.readQuery(r.URL.RawQuery)
	} else if name, _, _ := strings.Cut(r.URL.RawQuery, "="); name != "" {
		err = invalidf(name, "%s is in the query, but this route takes its arguments as a JSON body", name)
	} else {
		given, err = readBody(r.Body)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if rule := in.rules[name]; rule == nil {
			return nil, in.errUnknown(name)
		} else if rule.Validate(given[name]) != nil {
			return nil, invalidf(name, "%s must be %s", name, inWords(rule.Schema()))
		}
	}
	for _, name := range in.rest.Required {
		if given[name] == nil {
			return nil, invalidf(name, "%s is missing; it must be %s", name, inWords(in.rest.Properties[name]))
		}
	}
	for _, name := range in.path {
		given[name] = r.PathValue(name)
	}
	return given, json.Unmarshal(must(json.Marshal(given)), into)
}

func (in input) errUnknown(name string) error {
	if len(in.rules) == 0 {
		return invalidf(name, "unknown field %q; this route takes none", name)
	}
	return invalidf(name, "unknown field %q; this route takes %s", name, strings.Join(in.rest.PropertyOrder, ", "))
}

func readBody(body io.Reader) (arguments, error) {
	data, err := io.ReadAll(body)
	if is[*http.MaxBytesError](err) {
		return nil, errBodyTooLarge()
	}
	var value any = map[string]any{}
	if err == nil && !utf8.Valid(data) { // decoding would replace those bytes in silence
		err = errors.New("it is not UTF-8")
	} else if err == nil && len(bytes.TrimSpace(data)) > 0 {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "body", "the body cannot be read as JSON: %v", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, problemf(http.StatusBadRequest, "body", "the body must be a JSON object")
	}
	return object, nil
}

// readQuery leaves as text what it cannot convert, for the field's rule to refuse.
func (in input) readQuery(query string) (arguments, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, problemf(http.StatusBadRequest, "query", "the query cannot be read: %v", err)
	}
	given := arguments{}
	for name, texts := range values {
		given[name] = texts[0]
		property := in.rest.Properties[name]
		switch {
		case property == nil:
		case property.Type == "array":
			given[name] = texts
		case len(texts) > 1:
			return nil, invalidf(name, "%s is given %d times; give it once", name, len(texts))
		case property.Type == "integer":
			if number, err := strconv.Atoi(texts[0]); err == nil {
				given[name] = number
			}
		case property.Type == "boolean":
			if truth, err := strconv.ParseBool(texts[0]); err == nil {
				given[name] = truth
			}
		}
	}
	return given, nil
}

// blamedBy returns the argument that a refusal is about, or nothing if the request had no such argument.
func (given arguments) blamedBy(refusal *schema.Refusal) string {
	if refusal.Name != "" { // any argument that names a task or a column may hold it
		for _, name := range []string{refusal.Field, "after", "addAfter", "removeAfter", "planExitTarget", "onSuccess", "onFailure"} {
			if list, _ := given[name].([]any); given[name] == refusal.Name || slices.Contains(list, any(refusal.Name)) {
				return name
			}
		}
	}
	if given[refusal.Field] == nil {
		return ""
	}
	return refusal.Field
}
