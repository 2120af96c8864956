package main

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// TestFailuresAreChecked holds that a script which expects a program to fail also checks why, on the next line.
// Otherwise a typo in the script would pass, and so would a panic, which exits with 2 as a usage error does.
func TestFailuresAreChecked(t *testing.T) {
	scripts := 0
	err := filepath.WalkDir("../../testdata", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".txtar" {
			return err
		}
		archive, err := txtar.ParseFile(path)
		if err != nil {
			return err
		}
		scripts++
		for _, line := range uncheckedFailures(string(archive.Comment)) {
			t.Errorf("%s:%d: check why this fails, on the next line, with stderr, stdout or json. "+
				"Use `! stderr .` if it fails in silence. Check a background command after its `wait NAME`.", path, line)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if scripts == 0 {
		t.Fatal("found no script")
	}
}

func TestUncheckedFailures(t *testing.T) {
	for script, want := range map[string][]int{
		"exec a\nstatus 0 a\n! exists f\n! stdout x": nil,
		"! exec a\nstderr why":                       nil,
		"status 1 a --json\njson error why":          nil,
		"[unix] ! exec a\n[unix] cmp stdout want":    nil,
		"! exec a\n! stderr .":                       nil,
		"! exec a &job&\nwait job\nstderr why":       nil,
		"! exec a":                                   {1},
		"exec a\nstatus 2 a\n\nstderr why":           {2},
		"[!unix] ! exec a\n! stdout x":               {1},
		"! exec a\n! stderr panic":                   {1},
		"! exec a\nstderr .":                         {1},
		"! exec a\ncmp file want":                    {1},
		"! tool a\n! terminal a":                     {1, 2},
		"! exec a &job&\nstderr why\nwait job":       {1},
		"! exec a &\nwait\nstderr why":               {1},
	} {
		if got := uncheckedFailures(script); !slices.Equal(got, want) {
			t.Errorf("%q: got the lines %v, want %v", script, got, want)
		}
	}
}

var (
	conditions = regexp.MustCompile(`^(\[[^]]*\]\s+)*`)
	background = regexp.MustCompile(`\s&(?:(\w+)&)?$`)
	// A negated assertion says that something is absent. Any other negated command is expected to fail.
	negatedAssertion = regexp.MustCompile(`^! (stdout|stderr|json|grep|exists|cmp|cmpenv|see) `)
	expectsFailure   = regexp.MustCompile(`^(! |status [1-9])`)
	checksOutput     = regexp.MustCompile(`^((stdout|stderr|json) |cmp(env)? std(out|err) |! stderr \.$)`)
	matchesAnything  = regexp.MustCompile(`^std(out|err) ('?\.[*+]?'?|'')$`)
)

// uncheckedFailures returns the numbers of the lines that expect a failure whose reason nothing checks.
func uncheckedFailures(script string) []int {
	var commands []string
	for line := range strings.Lines(script) {
		commands = append(commands, conditions.ReplaceAllString(strings.TrimSpace(line), ""))
	}
	var unchecked []int
	for i, command := range commands {
		if expectsFailure.MatchString(command) && !negatedAssertion.MatchString(command) && !isChecked(commands[i:]) {
			unchecked = append(unchecked, i+1)
		}
	}
	return unchecked
}

// isChecked reports whether the first command's output is checked as soon as that command has ended.
func isChecked(commands []string) bool {
	end := 0
	if job := background.FindStringSubmatch(commands[0]); job != nil {
		end = slices.Index(commands, "wait "+job[1])
	}
	if end < 0 || end+1 == len(commands) {
		return false
	}
	next := commands[end+1]
	return checksOutput.MatchString(next) && !matchesAnything.MatchString(next)
}
