//go:build unix

package shell_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/worktrees/shell"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestEnviron(t *testing.T) {
	main := gittest.Init(t)
	main.Commit("tools/hook.js", "")
	main.Commit(".codex/config.toml", "")
	main.Write("go.work", "")
	main.Write("key.json", "")
	// Inside the checkout, the worktree's own paths begin with the checkout's too.
	tree := filepath.Join(main.Path, "trees", "one")
	main.Git("worktree", "add", "--quiet", tree)

	far := gittest.Init(t)
	far.Write("plain/pyvenv.cfg", "")
	far.Write("hooked/pyvenv.cfg", "")
	far.Write("hooked/lib/python3.12/site-packages/app-1.dist-info/direct_url.json",
		`{"url": "file://`+main.Path+`", "dir_info": {"editable": true}}`)

	expand := strings.NewReplacer("MAIN", main.Path, "TREE", tree, "FAR", far.Path).Replace
	for given, want := range map[string]string{
		"PATH=MAIN/node_modules/.bin:/usr/bin:bin":        "PATH=TREE/node_modules/.bin:/usr/bin:bin",
		"PATH=TREE/bin:MAIN-old/bin:MAIN/.git/bin":        "PATH=TREE/bin:MAIN-old/bin:MAIN/.git/bin",
		"CARGO_TARGET_DIR=MAIN/target":                    "CARGO_TARGET_DIR=TREE/target",
		"INIT_CWD=MAIN|npm_config_local_prefix=MAIN":      "INIT_CWD=TREE|npm_config_local_prefix=TREE",
		"NODE_OPTIONS=--require MAIN/tools/hook.js":       "NODE_OPTIONS=--require TREE/tools/hook.js",
		"GOWORK=MAIN/go.work":                             "",
		"GOWORK=off":                                      "GOWORK=off",
		"TOOLS=MAIN/tools|KEY=MAIN/key.json":              "TOOLS=TREE/tools|KEY=MAIN/key.json",
		"CODEX_HOME=MAIN/.codex":                          "CODEX_HOME=MAIN/.codex",
		"KANGENTIC_PROJECT_PATH=MAIN":                     "KANGENTIC_PROJECT_PATH=MAIN",
		"DIRENV_DIR=-MAIN|DIRENV_DIFF=x":                  "",
		"VIRTUAL_ENV=FAR/plain|PATH=FAR/plain/bin":        "VIRTUAL_ENV=FAR/plain|PATH=FAR/plain/bin",
		"VIRTUAL_ENV=FAR/hooked|PATH=FAR/hooked/bin:/bin": "PATH=TREE/.venv/bin:/bin",
	} {
		env := strings.Split(expand(given), "|")
		if got := strings.Join(shell.Environ(tree, env), "|"); got != expand(want) {
			t.Errorf("%s became %s, want %s", given, got, expand(want))
		}
	}

	env := []string{expand("PATH=MAIN/bin"), expand("VIRTUAL_ENV=FAR/hooked")}
	if got := shell.Environ(main.Path, env); !slices.Equal(got, env) {
		t.Errorf("in the main checkout, %q became %q", env, got)
	}
	t.Setenv("HOME", main.Path)
	if got := shell.Environ(tree, env); !slices.Equal(got, env) {
		t.Errorf("with the home folder as the checkout, %q became %q", env, got)
	}
}
