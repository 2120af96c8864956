package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"kangentic/cmd/internal/api"
	"kangentic/cmd/internal/mcp"
	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func emptyBoard(t *testing.T) Options {
	dir := t.TempDir()
	gittest.At(t, dir).Git("init", "--quiet")
	p, _, err := hooks.Init(t.Context(), hooks.Options{Dir: dir, Notify: func(string) {}}, schema.TemplateDefault)
	if err != nil {
		t.Fatal(err)
	}
	p.Close()
	return Options{Board: mcp.Options{Dir: dir}}
}

// serve answers one request with a route that runs the handler.
func serve(t *testing.T, options Options, accept string, handler func(*call) error) *httptest.ResponseRecorder {
	rt := define("GET /test", http.StatusOK, "test", "", func(c *call, _ struct{}) (screen, error) {
		return screen{Screen: "done"}, handler(c)
	})
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/test", nil)
	request.Header.Set("Accept", accept)
	response := httptest.NewRecorder()
	rt.serve(&exchange{w: response, r: request, options: options})
	return response
}

func decode[T any](t *testing.T, response *httptest.ResponseRecorder) T {
	t.Helper()
	var body T
	if err := json.Unmarshal(response.Body.Bytes(), &body); err != nil {
		t.Fatalf("%v in %s", err, response.Body)
	}
	return body
}

func TestTheKindGivesTheStatus(t *testing.T) {
	for _, test := range []struct {
		err    error
		kind   schema.NoticeKind
		status int
	}{
		{schema.Unknown.Errorf("task", "no such task"), schema.ErrorUnknown, 404},
		{schema.Invalid.Errorf("title", "too long"), schema.ErrorInvalid, 422},
		{schema.Forbidden.Errorf("", "for a person"), schema.ErrorForbidden, 403},
		{schema.Conflict.Errorf("", "a cycle"), schema.ErrorConflict, 409},
		{schema.Unapproved.Errorf("", "not approved"), schema.ErrorUnapproved, 409},
		{schema.Outdated.Errorf("", "a newer format"), schema.ErrorOutdated, 409},
		{errors.New("no kind"), schema.ErrorConflict, 409},
		{&fs.PathError{Op: "open", Path: "a", Err: fs.ErrPermission}, schema.ErrorFailed, 500},
		{context.Canceled, schema.ErrorInterrupted, 503},
		{malformedf("body", "not JSON"), schema.ErrorInvalid, 400},
		{errBodyTooLarge(), schema.ErrorInvalid, 413},
	} {
		got := problemOf(fmt.Errorf("move: %w", test.err), nil)
		if got.Kind != test.kind || got.status != test.status {
			t.Errorf("%q gives %s and %d, want %s and %d", test.err, got.Kind, got.status, test.kind, test.status)
		}
	}
}

func TestARefusalBlamesTheArgumentThatHoldsTheName(t *testing.T) {
	given := arguments{"task": "one", "addAfter": []any{"two", "three"}, "title": ""}
	for _, test := range []struct {
		err  error
		want string
	}{
		{schema.Unknown.Lookupf("task", "one", "unknown"), "task"},
		{schema.Unknown.Lookupf("task", "three", "unknown"), "addAfter"},
		{schema.Invalid.Errorf("title", "empty"), "title"},
		{schema.Invalid.Errorf("labels", "not in the request"), ""},
	} {
		if got := problemOf(test.err, given).Field; got != test.want {
			t.Errorf("%q blames %q, want %q", test.err, got, test.want)
		}
	}
}

func TestNoticesAreCutInHeadersAndWholeInAnEnvelope(t *testing.T) {
	options := emptyBoard(t)
	notice := schema.AboutLayout.Warnf("%s; %s applies it", strings.Repeat("long ", 100), schema.OpApply.Action())
	const count = maxHeaderNotices + 2
	notify := func(c *call) error {
		for range count {
			c.Notify(notice)
		}
		return nil
	}

	for _, accept := range []string{"", "*/*", jsonType, envelopeType + ", " + jsonType + ";q=0.9"} {
		response := serve(t, options, accept, notify)
		if body := strings.TrimSpace(response.Body.String()); body != `{"screen":"done"}` {
			t.Errorf("with Accept %q the body is %s", accept, body)
		}
	}

	response := serve(t, options, envelopeType, notify)
	if got := response.Header().Values(noticeHeader); len(got) != maxHeaderNotices {
		t.Errorf("there are %d notice headers", len(got))
	}
	body := decode[envelope](t, response)
	if len(body.Notices) != count || !reflect.DeepEqual(body.Notices[0], notice) {
		t.Errorf("the notices are %+v", body.Notices)
	}
	if !reflect.DeepEqual(body.Result, map[string]any{"screen": "done"}) {
		t.Errorf("the result is %+v", body.Result)
	}
	if got := response.Header().Get("Content-Type"); got != envelopeType {
		t.Errorf("the type is %s", got)
	}
}

func TestAFailureHasItsActionsAndNotices(t *testing.T) {
	notice := schema.AboutWorktree.Warnf("the base is behind")
	spawn := schema.OpSpawn.On("k3f9")
	response := serve(t, emptyBoard(t), envelopeType, func(c *call) error {
		c.Notify(notice)
		return schema.Errorf("it has no session; %s starts one", spawn)
	})
	want := problem{
		Problem: api.Problem{
			Message: "it has no session; `kangentic spawn k3f9` starts one",
			Kind:    schema.ErrorConflict,
			Next:    []schema.Action{spawn},
		},
		Notices: []schema.Notice{notice},
	}
	if got := decode[problem](t, response); response.Code != http.StatusConflict || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d %+v, want 409 %+v", response.Code, got, want)
	}
	if got := response.Header().Get(noticeHeader); got != "warning: the base is behind" {
		t.Errorf("the notice header is %q", got)
	}
}

func TestABoardThatCannotBeOpenedIsAFailure(t *testing.T) {
	options := Options{Board: mcp.Options{Dir: t.TempDir()}}
	response := serve(t, options, "", func(*call) error { return nil })
	if got := decode[problem](t, response); response.Code != http.StatusInternalServerError || got.Kind != schema.ErrorFailed {
		t.Errorf("got %d %+v", response.Code, got)
	}
}

func TestBadArguments(t *testing.T) {
	mux := newMux(Options{}, http.NotFoundHandler())
	for _, test := range []struct {
		method, target, body string
		status               int
		field                string
	}{
		{"GET", "/api/tasks?limit=0", "", 422, "limit"},
		{"GET", "/api/tasks?limit=201", "", 422, "limit"},
		{"GET", "/api/tasks?offset=-1", "", 422, "offset"},
		{"GET", "/api/tasks?all=maybe", "", 422, "all"},
		{"GET", "/api/tasks?column=a&column=b", "", 422, "column"},
		{"GET", "/api/tasks?%zz", "", 400, "query"},
		{"POST", "/api/tasks", `{}`, 422, "title"},
		{"POST", "/api/tasks", `{"title": null}`, 422, "title"},
		{"POST", "/api/tasks", `{"title": "a", "size": 1}`, 422, "size"},
		{"POST", "/api/tasks?title=a", "", 422, "title"},
		{"POST", "/api/tasks", `[]`, 400, "body"},
		{"POST", "/api/tasks", "{\"title\": \"\xff\"}", 400, "body"},
		{"PUT", "/api/tasks", "", 405, ""},
	} {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(test.method, test.target, strings.NewReader(test.body)))
		got := decode[problem](t, response)
		if response.Code != test.status || got.Field != test.field || got.Kind != schema.ErrorInvalid {
			t.Errorf("%s %s %s gives %d %+v", test.method, test.target, test.body, response.Code, got)
		}
	}
}

func TestACountedColumnKeepsTheKeysOfTheFile(t *testing.T) {
	column := schema.Column{ID: "review", Name: `A "}" <name>`, Role: schema.RoleDone}
	var got strings.Builder
	if err := api.WriteJSON(&got, countedColumn{column: column, Ghost: true, TaskCount: 3}); err != nil {
		t.Fatal(err)
	}
	want := `{"id":"review","name":"A \"}\" <name>","role":"done","ghost":true,"taskCount":3}` + "\n"
	if got.String() != want {
		t.Errorf("got %s, want %s", got.String(), want)
	}
}

func TestEveryReferenceInTheDocumentResolves(t *testing.T) {
	response := httptest.NewRecorder()
	newMux(Options{}, http.NotFoundHandler()).ServeHTTP(response, httptest.NewRequest("GET", documentPath, nil))
	schemas := decode[document](t, response).Components.Schemas
	references := regexp.MustCompile(componentPrefix+`(\w+)`).FindAllStringSubmatch(response.Body.String(), -1)
	for _, reference := range references {
		if schemas[reference[1]] == nil {
			t.Errorf("there is no schema %s", reference[1])
		}
	}
	for _, name := range []string{"Problem", "Notice", "Action", "TaskEnvelope", "TaskPageEnvelope"} {
		if schemas[name] == nil {
			t.Errorf("there is no schema %s", name)
		}
	}
}
