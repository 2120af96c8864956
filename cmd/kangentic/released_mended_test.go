//go:build released && unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kangentic/cmd/internal/scripttest"
)

// failedLine finds where a script stopped.
var failedLine = regexp.MustCompile(`FAIL: \S+\.txtar:\d+: .*`)

// TestReleasedFailsMendedScripts holds that each script whose name begins with "mended_" shows a fault of the released
// build. One that passes with both builds proves nothing about its fault.
func TestReleasedFailsMendedScripts(t *testing.T) {
	released := filepath.Join(releasedTree(t), "bin")
	testOf := map[string]string{"script": "TestScripts", "terminal": "TestTerminalScripts", "live": "TestLiveBoard"}
	for folder, test := range testOf {
		scripts, err := filepath.Glob(filepath.Join("..", "..", "testdata", folder, "mended_*.txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, script := range scripts {
			name := strings.TrimSuffix(filepath.Base(script), ".txtar")
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				run := exec.Command(os.Args[0], "-test.run", "^"+test+"$/^"+name+"$")
				run.Env = append(os.Environ(), scripttest.OtherBuild+"="+released)
				output, _ := run.CombinedOutput()
				failure := failedLine.Find(output)
				if failure == nil {
					t.Fatalf("no line of the script fails with the released build:\n%s", output)
				}
				t.Logf("%s", failure)
			})
		}
	}
}
