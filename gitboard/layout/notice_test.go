package layout

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"kangentic/schema"
)

func TestAdviceIsCarriedAsActions(t *testing.T) {
	applied := record{teamFiles: teamFiles{Team: `{"version": 1, "columns": [{"name": "A"}, {"name": "B"}]}`}}
	applied, err := applied.withApplied(teamFiles{Team: `{"version": 1, "columns": [{"name": "A"}]}`})
	if err != nil {
		t.Fatal(err)
	}
	leftovers := applied.leftovers()
	if len(leftovers) != 1 {
		t.Fatalf("got %v, want one warning about column B", leftovers)
	}
	for _, c := range []struct {
		notice schema.Notice
		kind   schema.NoticeKind
		next   schema.Op
	}{
		{schema.NoticeOf(ErrNoBoard), schema.ErrorConflict, schema.OpInit},
		{schema.NoticeOf(fmt.Errorf("run: %w", UnapprovedError{What: "a.md"})), schema.ErrorUnapproved, schema.OpApply},
		{leftovers[0].Notice(), schema.AboutLayout, schema.OpColumnRemove},
	} {
		action := c.next.Action()
		if c.notice.Kind != c.kind || !reflect.DeepEqual(c.notice.Next, []schema.Action{action}) {
			t.Errorf("got %#v, want the kind %s and the action %s", c.notice, c.kind, action)
		}
		if !strings.Contains(c.notice.Text, action.String()) {
			t.Errorf("%q does not name %s, so no front end could reword it", c.notice.Text, action)
		}
	}
}
