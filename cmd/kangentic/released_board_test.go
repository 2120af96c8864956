//go:build released && unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// boardViews are the commands whose JSON makes up the board, with `show` for each task.
var boardViews = []string{"board --all", "backlog", "log --limit 1000", "workflow list", "layout"}

// cloneKeys hold what only the clone that runs an agent knows.
var cloneKeys = []string{"session", "worktree", "behind"}

// optionalKeys are the released keys of a task that are left out when empty. So if only the new build prints one, the
// builds disagree. Any other key that only the new build prints is an addition.
var optionalKeys = []string{
	"backlog", "blockedReason", "deleteRequest", "headingFor", "pins", "pullRequest", "stage", "workflow",
}

// unknownEvent ends the old build's summary of a new kind of event, which the new build words.
const unknownEvent = "(an event that this version does not know)"

func (b builds) same(ts *testscript.TestScript, _ bool, args []string) {
	oldClone, newClone := ".", "."
	if len(args) > 0 {
		oldClone = args[0]
		newClone = args[1]
	}
	var ignored []string
	if oldClone != newClone {
		ignored = cloneKeys
	}
	compare := func(view string) node {
		old := b["old"].show(ts, oldClone, view)
		if found := differences(view+" ", old, b["new"].show(ts, newClone, view), ignored); len(found) > 0 {
			ts.Fatalf("the builds show different boards:\n%s", strings.Join(found, "\n"))
		}
		return old
	}
	for _, view := range boardViews {
		compare(view)
	}
	if oldClone == newClone { // a clone knows more of its own sessions than their notes say
		compare("sessions")
	}
	for _, task := range compare("list --all").items() {
		compare("show " + task.at("id").text())
	}
}

// show returns what a command prints as JSON, with the clone's path taken out.
func (b build) show(ts *testscript.TestScript, clone, view string) node {
	clone = ts.MkAbs(clone)
	ts.Check(ts.Exec(b.binary, append([]string{"-C", clone, "--json"}, strings.Fields(view)...)...))
	var document node
	ts.Check(json.Unmarshal([]byte(strings.ReplaceAll(ts.ReadFile("stdout"), clone, "CLONE")), &document.value))
	return document
}

// differences lists where the new build's JSON does not say what the old build's says.
func differences(path string, old, current node, ignored []string) []string {
	different := []string{fmt.Sprintf("%s: old has %v, new has %v", path, old.value, current.value)}
	var found []string
	switch oldValue := old.value.(type) {
	case map[string]any:
		members, isObject := current.value.(map[string]any)
		if !isObject {
			return different
		}
		for key := range members {
			if _, both := oldValue[key]; !both && slices.Contains(optionalKeys, key) {
				found = append(found, fmt.Sprintf("%s.%s: only new has it", path, key))
			}
		}
		for key, member := range old.members() {
			if !slices.Contains(ignored, key) {
				found = append(found, differences(path+"."+key, member, current.at(key), ignored)...)
			}
		}
	case []any:
		items, isList := current.value.([]any)
		if !isList || len(items) != len(oldValue) {
			return different
		}
		for i, item := range old.items() {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), item, node{items[i]}, ignored)...)
		}
	default:
		text, _ := oldValue.(string)
		if old.value != current.value && !strings.HasSuffix(text, unknownEvent) {
			return different
		}
	}
	return found
}

func TestReleasedDifferences(t *testing.T) {
	for pair, want := range map[string]int{
		`[{"a": [1]}, {"a": [1], "added": 2}]`:       0,
		`[{"session": 1}, {"session": null}]`:        0,
		`[{"a": [{"b": "x"}]}, {"a": [{"b": "y"}]}]`: 1,
		`[{"a": false}, {}]`:                         1,
		`[{}, {"stage": "cancelled"}]`:               1,
		`[[1], [1, 2]]`:                              1,
		`[[], null]`:                                 1,
		`[null, {}]`:                                 1,
	} {
		var both node
		if err := json.Unmarshal([]byte(pair), &both.value); err != nil {
			t.Fatal(err)
		}
		if got := differences("", both.items()[0], both.items()[1], cloneKeys); len(got) != want {
			t.Errorf("%s: got %q, want %d differences", pair, got, want)
		}
	}
}
