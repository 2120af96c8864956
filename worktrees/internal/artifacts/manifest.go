package artifacts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"kangentic/gitboard/private"
)

const (
	// maxSkippedInFolder is how many of a folder's files are named for one reason, before one line stands for them all.
	maxSkippedInFolder = 10
	maxSkippedLines    = 200

	wholeWorktree = "./"
)

// Manifest says what was copied and what was not.
type Manifest struct {
	At      time.Time  `json:"at"`
	Files   []Artifact `json:"files"`
	Skipped []Skipped  `json:"skipped"`
}

type savedManifest struct {
	private.Versioned
	Manifest
}

// Artifact is one file.
type Artifact struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Ignored is false for an uncommitted file, which the rescue commit holds too.
	Ignored bool `json:"ignored"`
}

// Skipped is a file that was not copied or, if its Path ends in a slash, some of the files below a folder.
type Skipped struct {
	Path   string     `json:"path"`
	Files  int        `json:"files"`
	Bytes  int64      `json:"bytes"`
	Reason SkipReason `json:"reason"`
}

// SkipReason says why a file was not copied.
type SkipReason string

// A file is skipped for its size, for lack of room in the budget, or because it cannot be read as a plain file.
const (
	SkippedTooLarge   SkipReason = "tooLarge"
	SkippedNoRoom     SkipReason = "noRoom"
	SkippedLink       SkipReason = "link"
	SkippedSpecial    SkipReason = "special"
	SkippedUnreadable SkipReason = "unreadable"
	// SkippedBuildOutput is for what an install or a build makes again.
	SkippedBuildOutput SkipReason = "buildOutput"
)

// Words is the reason for a person.
func (r SkipReason) Words() string {
	switch r {
	case SkippedTooLarge:
		return fmt.Sprintf("over %d MiB", maxFileBytes>>20)
	case SkippedNoRoom:
		return fmt.Sprintf("no room within %d MiB and %d files", maxTotalBytes>>20, maxFiles)
	case SkippedBuildOutput:
		return "build output"
	case SkippedLink:
		return "a link"
	case SkippedSpecial:
		return "not a regular file"
	}
	return string(r)
}

// manifestOf counts every skipped file, in a bounded number of lines.
func manifestOf(found []*candidate) Manifest {
	files := []Artifact{}
	for _, c := range found {
		if c.skipped == "" {
			files = append(files, c.Artifact)
		}
	}
	slices.SortFunc(files, func(a, b Artifact) int { return cmp.Compare(a.Path, b.Path) })
	return Manifest{At: time.Now().UTC(), Files: files, Skipped: abridge(skippedLines(found))}
}

// skippedLines puts the largest first.
func skippedLines(found []*candidate) []Skipped {
	type group struct {
		folder string
		reason SkipReason
	}
	groups := map[group][]*candidate{}
	for _, c := range found {
		if c.skipped != "" {
			g := group{folder: c.folder, reason: c.skipped}
			groups[g] = append(groups[g], c)
		}
	}
	lines := []Skipped{}
	for g, files := range groups {
		if len(files) > maxSkippedInFolder {
			total := sizeOf(files...)
			lines = append(lines, Skipped{Path: g.folder, Files: total.files, Bytes: total.bytes, Reason: g.reason})
			continue
		}
		for _, c := range files {
			lines = append(lines, Skipped{Path: c.Path, Files: 1, Bytes: c.Bytes, Reason: g.reason})
		}
	}
	slices.SortFunc(lines, func(a, b Skipped) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	return lines
}

// abridge sums up what follows the first lines, in one more for each reason.
func abridge(lines []Skipped) []Skipped {
	if len(lines) <= maxSkippedLines {
		return lines
	}
	rest := map[SkipReason]Skipped{}
	for _, s := range lines[maxSkippedLines:] {
		sum := rest[s.Reason]
		rest[s.Reason] = Skipped{
			Path:   wholeWorktree,
			Files:  sum.Files + s.Files,
			Bytes:  sum.Bytes + s.Bytes,
			Reason: s.Reason,
		}
	}
	lines = lines[:maxSkippedLines]
	for _, reason := range slices.Sorted(maps.Keys(rest)) {
		lines = append(lines, rest[reason])
	}
	return lines
}
