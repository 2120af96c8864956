//go:build released && unix

package main

import (
	"maps"
	"os"
	"testing"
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
