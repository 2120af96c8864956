package artifacts

import (
	"fmt"
	"maps"
	"testing"

	"kangentic/worktrees/internal/buildoutput"
)

func filesIn(folder string, count int, bytes int64) []*candidate {
	var files []*candidate
	for i := range count {
		name := fmt.Sprintf("%s%d", folder, i)
		files = append(files, &candidate{
			Artifact:     Artifact{Path: name, Bytes: bytes},
			folder:       folder,
			reproducible: buildoutput.Folder(name, true) != "",
		})
	}
	return files
}

func TestBudget(t *testing.T) {
	for name, c := range map[string]struct {
		folders [][]*candidate
		copied  map[string]int
	}{
		"a huge folder gets what the others leave": {
			folders: [][]*candidate{filesIn("logs/", 2*maxFiles, 1), filesIn("notes/", 30, 1000)},
			copied:  map[string]int{"logs/": maxFiles - 30, "notes/": 30},
		},
		"two huge folders get half of the bytes each": {
			folders: [][]*candidate{filesIn("a/", 100, maxTotalBytes/64), filesIn("b/", 100, maxTotalBytes/64)},
			copied:  map[string]int{"a/": 32, "b/": 32},
		},
		"a reproducible folder is copied last, and whole or not at all": {
			folders: [][]*candidate{
				filesIn("node_modules/", 50, 1), filesIn(".venv/", 5, 1), filesIn("out/", maxFiles-10, 1),
			},
			copied: map[string]int{".venv/": 5, "out/": maxFiles - 10},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var found []*candidate
			for _, files := range c.folders {
				found = append(found, files...)
			}
			applyBudget(found)

			manifest := manifestOf(found)
			copied := map[string]int{}
			for _, file := range manifest.Files {
				copied[topFolder(file.Path)]++
			}
			if !maps.Equal(copied, c.copied) {
				t.Errorf("copied %v, want %v", copied, c.copied)
			}
			counted := len(manifest.Files)
			for _, line := range manifest.Skipped {
				counted += line.Files
			}
			if counted != len(found) {
				t.Errorf("the manifest counts %d of %d files", counted, len(found))
			}
		})
	}
}
