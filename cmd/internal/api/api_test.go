package api

import (
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"kangentic/schema"
)

func asJSON(t *testing.T, value any) string {
	t.Helper()
	var text strings.Builder
	if err := WriteJSON(&text, value); err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(text.String())
}

func TestPageOf(t *testing.T) {
	for _, test := range []struct {
		all   []int
		asked Paging
		want  string
	}{
		{nil, Paging{}, `{"items":[],"total":0,"limit":50,"offset":0}`},
		{[]int{1, 2, 3}, Paging{Limit: 2}, `{"items":[1,2],"total":3,"limit":2,"offset":0}`},
		{[]int{1, 2, 3}, Paging{Limit: 2, Offset: 2}, `{"items":[3],"total":3,"limit":2,"offset":2}`},
		{[]int{1, 2, 3}, Paging{Offset: 9}, `{"items":[],"total":3,"limit":50,"offset":9}`},
		{[]int{1}, Paging{Limit: 999}, `{"items":[1],"total":1,"limit":200,"offset":0}`},
		{[]int{1}, Paging{}.Within(10, 100), `{"items":[1],"total":1,"limit":10,"offset":0}`},
		{[]int{1}, Paging{Limit: 150}.Within(10, 100), `{"items":[1],"total":1,"limit":100,"offset":0}`},
	} {
		got := asJSON(t, PageOf(test.all, test.asked))
		if got != test.want {
			t.Errorf("%v with %+v gives %s, want %s", test.all, test.asked, got, test.want)
		}
	}
}

func TestMapPageKeepsTheCounts(t *testing.T) {
	page := MapPage(PageOf([]int{1, 2, 3}, Paging{Limit: 1, Offset: 1}), strconv.Itoa)
	want := `{"items":["2"],"total":3,"limit":1,"offset":1}`
	if got := asJSON(t, page); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProblemOf(t *testing.T) {
	deleted := schema.Unknown.Errorf("task", "it is gone; %s brings it back", schema.OpRestore.On("k3f9"))
	for want, err := range map[string]error{
		`{"error":"<full>","kind":"conflict"}`:          errors.New("<full>"),
		`{"error":"read a: not there","kind":"failed"}`: &fs.PathError{Op: "read", Path: "a", Err: errors.New("not there")},
		`{"error":"move: it is gone; ` + "`kangentic restore k3f9`" + ` brings it back","kind":"unknown",` +
			`"next":[{"op":"restore","task":"k3f9"}]}`: fmt.Errorf("move: %w", deleted),
	} {
		if got := asJSON(t, ProblemOf(err)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	worded := ProblemOf(deleted).Worded(func(action schema.Action) string { return "a button for " + action.Task })
	if want := "it is gone; a button for k3f9 brings it back"; worded != want {
		t.Errorf("got %q, want %q", worded, want)
	}
}

func TestUpdateTellsAbsentFromEmpty(t *testing.T) {
	if got := Update[string](nil); !reflect.DeepEqual(got, schema.Update[string]{}) {
		t.Errorf("an absent argument gives %+v", got)
	}
	if got := Update(new("")); !reflect.DeepEqual(got, schema.To("")) {
		t.Errorf("an empty argument gives %+v", got)
	}
}

func TestDropNullReachesEverySchema(t *testing.T) {
	type row struct{ Name *string }
	described, err := jsonschema.For[struct {
		List   []row
		ByName map[string]row
	}](nil)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(asJSON(t, described), "null") {
		t.Fatal("the schema has no null to drop")
	}
	WalkSchema(described, DropNull)
	if got := asJSON(t, described); strings.Contains(got, "null") {
		t.Errorf("a null is left in %s", got)
	}
}
