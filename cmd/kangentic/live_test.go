//go:build unix

package main

import (
	"image"
	"image/color"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/cmd/internal/scripttest"
	"kangentic/cmd/internal/vterm"
)

func TestLiveBoard(t *testing.T) { testscript.Run(t, withWindow(scripttest.Params("live"))) }

// withWindow adds commands that use a program on an emulated terminal, while the script goes on beside it:
//
//	open COLUMNS ROWS COMMAND   start a shell command there
//	[!] see PATTERN...          wait until the screen matches, or no longer does
//	under HEADING TEXT          wait until TEXT is in that column
//	press KEYS
//	paste FILE
//	drag TEXT [TEXT]            with one, a click
//	resize COLUMNS ROWS
//	closed                      wait for it to succeed; stdout is all that it wrote
func withWindow(params testscript.Params) testscript.Params {
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setUp(env)
		env.Values["window"] = &window{environ: env.Vars}
		return err
	}
	for name, do := range map[string]func(*window, *testscript.TestScript, bool, []string) error{
		"open": (*window).open, "see": (*window).see, "under": (*window).under, "drag": (*window).drag, "closed": (*window).closed,
		"press": func(w *window, _ *testscript.TestScript, _ bool, args []string) error { return w.Type(args[0]) },
		"paste": func(w *window, ts *testscript.TestScript, _ bool, args []string) error {
			return w.Type(ansi.BracketedPasteStart + ts.ReadFile(args[0]) + ansi.BracketedPasteEnd)
		},
		"resize": func(w *window, _ *testscript.TestScript, _ bool, args []string) error { return w.Resize(sizeIn(args)) },
	} {
		params.Cmds[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			ts.Check(do(ts.Value("window").(*window), ts, negated, args))
		}
	}
	return params
}

type window struct {
	*vterm.Terminal
	environ []string
}

func sizeIn(args []string) (columns, rows int) {
	columns, _ = strconv.Atoi(args[0])
	rows, _ = strconv.Atoi(args[1])
	return columns, rows
}

func (w *window) open(ts *testscript.TestScript, _ bool, args []string) (err error) {
	cmd := exec.Command("sh", "-c", args[2])
	cmd.Dir, cmd.Env = ts.MkAbs("."), slices.Clone(w.environ)
	columns, rows := sizeIn(args)
	if w.Terminal, err = vterm.Start(cmd, columns, rows, color.Black); err == nil {
		ts.Defer(w.Close)
	}
	return err
}

func (w *window) see(_ *testscript.TestScript, negated bool, patterns []string) error {
	_, err := w.Await(func(screen string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(screen) == negated })
	})
	return err
}

// under reads the columns' edges off the rules below their headings.
func (w *window) under(_ *testscript.TestScript, _ bool, args []string) error {
	_, err := w.Await(func(screen string) bool {
		lines, rule := strings.Split(screen, "\n"), vterm.Locate(screen, "━").Y
		if rule < 1 {
			return false
		}
		columnOf := func(at image.Point) int {
			rules := []rune(lines[rule])
			return strings.Count(string(rules[:min(at.X+1, len(rules))]), " ━")
		}
		heading, text := vterm.Locate(lines[rule-1], args[0]), vterm.Locate(strings.Join(lines[rule:len(lines)-2], "\n"), args[1])
		return heading.X >= 0 && text.X >= 0 && columnOf(heading) == columnOf(text)
	})
	return err
}

func (w *window) drag(_ *testscript.TestScript, _ bool, args []string) error {
	from, err := w.See(args[0])
	if err != nil {
		return err
	}
	to, err := w.See(args[len(args)-1])
	if err != nil {
		return err
	}
	return w.Drag(from, to)
}

func (w *window) closed(ts *testscript.TestScript, _ bool, _ []string) error {
	output, err := w.Wait()
	_, _ = ts.Stdout().Write([]byte(output))
	return err
}
