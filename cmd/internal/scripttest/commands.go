package scripttest

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// checkJSON is `json PATH VALUE` or `json PATH ~ REGEXP`, on the last command's output.
// A PATH is keys and indexes with dots between; * maps over a list and # is its length.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	got := lookup(ts, args[0])
	matches := got == args[1]
	if len(args) == 3 && args[1] == "~" {
		matches = regexp.MustCompile(args[2]).MatchString(got)
	}
	if matches == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

// capture is `capture NAME [PATH]`: it sets a variable to the last command's output, or to a part of its JSON.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	value := strings.TrimSpace(ts.ReadFile("stdout"))
	if len(args) == 2 {
		value = lookup(ts, args[1])
	}
	if value == "" {
		ts.Fatalf("there is nothing to capture")
	}
	ts.Setenv(args[0], value)
}

func lookup(ts *testscript.TestScript, path string) string {
	var document json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &document))
	return walk(ts, document, strings.Split(path, "."))
}

// walk follows a path into a JSON value, and returns what it finds as text.
func walk(ts *testscript.TestScript, value json.RawMessage, path []string) string {
	if len(path) == 0 {
		return asText(ts, value)
	}
	if value[0] == '[' {
		return walkList(ts, value, path)
	}
	var object map[string]json.RawMessage
	ts.Check(json.Unmarshal(value, &object))
	if object[path[0]] == nil {
		ts.Fatalf("no key %q in %s", path[0], value)
	}
	return walk(ts, object[path[0]], path[1:])
}

// asText gives a string without its quotes, and anything else as compact JSON.
func asText(ts *testscript.TestScript, value json.RawMessage) string {
	if value[0] == '"' {
		var text string
		ts.Check(json.Unmarshal(value, &text))
		return text
	}
	compact, err := json.Marshal(value)
	ts.Check(err)
	return string(compact)
}

func walkList(ts *testscript.TestScript, value json.RawMessage, path []string) string {
	var list []json.RawMessage
	ts.Check(json.Unmarshal(value, &list))
	if path[0] == "#" {
		return strconv.Itoa(len(list))
	}
	if path[0] != "*" {
		index, err := strconv.Atoi(path[0])
		if err != nil || index >= len(list) {
			ts.Fatalf("no item %s in %s", path[0], value)
		}
		return walk(ts, list[index], path[1:])
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = walk(ts, item, path[1:])
	}
	return strings.Join(items, ",")
}

// team is `team [GIT-INIT-FLAG...]`. It makes remote.git and its clones a and b,
// with the script's kangentic.json or else the fixture's, and the scripted agent as the default.
func team(ts *testscript.TestScript, _ bool, args []string) {
	layout := ts.MkAbs("kangentic.json")
	if _, err := os.Stat(layout); err != nil {
		layout = filepath.Join(ts.Getenv("FIXTURES"), "kangentic.json")
	}
	script := filepath.Join(ts.Getenv("FIXTURES"), "team.sh")
	ts.Check(ts.Exec("sh", append([]string{script, layout}, args...)...))
}

// status is `status CODE PROGRAM ARG...`: the program must exit with that code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
}

// eventually is `eventually REGEXP PROGRAM ARG...`: it runs the program until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	deadline := time.After(time.Minute)
	retry := time.NewTicker(25 * time.Millisecond)
	defer retry.Stop()
	for {
		err := ts.Exec(args[1], args[2:]...)
		if err == nil && pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
		select {
		case <-retry.C:
		case <-deadline:
			ts.Fatalf("the output never matched")
		}
	}
}
