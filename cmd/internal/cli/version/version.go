// Package version says which build of the program is running.
package version

import (
	"cmp"
	"runtime/debug"

	"kangentic/schema"
)

// Build is what Go recorded about the checkout that it built from.
type Build struct {
	Version string `json:"version"`
	// Commit is empty for a build from outside a clone, and under `go run`.
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
	Format   int    `json:"format"`
}

// Current describes this program.
func Current() Build {
	build := Build{Version: "devel", Format: schema.Format}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if info.Main.Version != "(devel)" {
		build.Version = cmp.Or(info.Main.Version, build.Version)
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			build.Commit = setting.Value
		case "vcs.modified":
			build.Modified = setting.Value == "true"
		}
	}
	return build
}
