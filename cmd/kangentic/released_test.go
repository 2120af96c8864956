//go:build released && unix

package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/cmd/internal/scripttest"
)

// releasedTree is the folder in which .ci/released has unpacked and built the released commit.
func releasedTree(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("RELEASED_TREE")
	if dir == "" {
		t.Fatal("RELEASED_TREE is not set; run these tests through .ci/released")
	}
	return dir
}

// TestReleasedGoAPI holds that the frozen description has all of the released API, and nothing else.
func TestReleasedGoAPI(t *testing.T) {
	missing := compareGoAPI(t, releasedTree(t))
	if len(missing) == 0 {
		return
	}
	if !*update {
		t.Fatalf("%s lacks these; `.ci/released -update` adds them:\n%s", goAPIPath, missing)
	}
	description := releasedGoAPI(t)
	maps.Copy(description, missing)
	if err := os.WriteFile(goAPIPath, []byte(description.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// TestReleasedGoAPIOnOtherSystems covers the files that this system does not compile. It builds as .ci/run's
// cross-builds do, so that it finds their results in Go's cache.
func TestReleasedGoAPIOnOtherSystems(t *testing.T) {
	compareGoAPI(t, "../..", "CGO_ENABLED=0", "GOOS=darwin", "GOARCH=arm64")
	compareGoAPI(t, "../..", "CGO_ENABLED=0", "GOOS=windows", "GOARCH=amd64")
}

// TestReleasedScripts runs the scripts that use two builds: "old" is the released one, and "new" is this one.
// They have the binaries' paths in $OLD and $NEW, and the commands
//
//	use old|new        make `kangentic` that build, for the script and for the agents that it then starts
//	install old|new    put that build at $WORK/bin/kangentic, replacing the file as a package manager does, and use it
//	same [OLD NEW]     both builds show the same board: in this clone, or each in its own
//	program old|new    compile testdata/released/program against that tree, and run it
func TestReleasedScripts(t *testing.T) {
	current, err := exec.LookPath("kangentic") // TestMain has put this build first on the PATH
	if err != nil {
		t.Fatal(err)
	}
	tree, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	both := builds{
		"old": {tree: releasedTree(t), binary: filepath.Join(releasedTree(t), "bin", "kangentic")},
		"new": {tree: tree, binary: current},
	}
	params := scripttest.Params("released")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("OLD", both["old"].binary)
		env.Setenv("NEW", both["new"].binary)
		return setUp(env)
	}
	params.Cmds["use"] = both.use
	params.Cmds["install"] = both.install
	params.Cmds["same"] = both.same
	params.Cmds["program"] = both.program
	testscript.Run(t, params)
}

type build struct {
	tree   string
	binary string
}

type builds map[string]build

func (b builds) named(ts *testscript.TestScript, args []string) build {
	if len(args) != 1 || b[args[0]] == (build{}) {
		ts.Fatalf("name one build, old or new")
	}
	return b[args[0]]
}

func (b builds) use(ts *testscript.TestScript, _ bool, args []string) {
	putOnPath(ts, b.named(ts, args).binary)
}

func (b builds) install(ts *testscript.TestScript, _ bool, args []string) {
	installed := filepath.Join(ts.Getenv("WORK"), "bin", "kangentic")
	ts.Check(os.MkdirAll(filepath.Dir(installed), 0o700))
	// A file that this process wrote could be busy: a parallel script's child may hold it open until it execs.
	ts.Check(ts.Exec("cp", b.named(ts, args).binary, installed+".next"))
	ts.Check(os.Rename(installed+".next", installed))
	putOnPath(ts, installed)
}

func putOnPath(ts *testscript.TestScript, binary string) {
	ts.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// program builds in a workspace, so that the program's own go.mod need not name a tree or its dependencies.
func (b builds) program(ts *testscript.TestScript, _ bool, args []string) {
	tree := b.named(ts, args).tree
	source := filepath.Join(b["new"].tree, "testdata", "released", "program")
	workspace := filepath.Join(ts.Getenv("WORK"), "workspace-"+args[0])
	binary := filepath.Join(workspace, "program")
	ts.Check(os.Mkdir(workspace, 0o700))
	for _, command := range [][]string{
		{"work", "init", source, tree},
		{"build", "-buildvcs=false", "-o", binary, source},
	} {
		goTool := exec.Command("go", command...) // in this process's environment, which has Go's caches
		goTool.Dir = workspace
		if out, err := goTool.CombinedOutput(); err != nil {
			ts.Fatalf("go %s: %v\n%s", command[0], err, out)
		}
	}
	ts.Check(ts.Exec(binary))
}
