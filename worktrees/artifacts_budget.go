package worktrees

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	maxArtifactBytes  = 10 << 20
	maxArtifactsBytes = 64 << 20
	// maxArtifacts bounds the time that copying takes, and the manifest's length.
	maxArtifacts = 2000

	// maxSkippedInFolder is how many of a folder's files are named for one reason, before one line stands for them all.
	maxSkippedInFolder = 10
	maxSkippedLines    = 200

	wholeWorktree = "./"
)

// SkipReason says why a file was not copied.
type SkipReason string

// The reasons.
const (
	SkippedTooLarge   SkipReason = "tooLarge"
	SkippedNoRoom     SkipReason = "noRoom"
	SkippedLink       SkipReason = "link"
	SkippedSpecial    SkipReason = "special"
	SkippedUnreadable SkipReason = "unreadable"
)

// Words is the reason for a person.
func (r SkipReason) Words() string {
	return cmp.Or(map[SkipReason]string{
		SkippedTooLarge: fmt.Sprintf("over %d MiB", maxArtifactBytes>>20),
		SkippedNoRoom:   fmt.Sprintf("no room within %d MiB and %d files", maxArtifactsBytes>>20, maxArtifacts),
		SkippedLink:     "a link",
		SkippedSpecial:  "not a regular file",
	}[r], string(r))
}

// load is an amount of the budget.
type load struct {
	files int
	bytes int64
}

func (l load) with(candidates ...*candidate) load {
	for _, c := range candidates {
		l.files = l.files + 1
		l.bytes = l.bytes + c.Bytes
	}
	return l
}

// share is the part of the budget that l takes, by whichever limit it is nearer to.
func (l load) share() float64 {
	return max(float64(l.files)/maxArtifacts, float64(l.bytes)/maxArtifactsBytes)
}

// allot marks the candidates that there is no room for. Folders fill up at the same pace, each from its
// shallowest and smallest file, so a huge one gets only what the others leave. A reproducible folder comes
// after them all, whole or not at all.
func allot(found []*candidate) {
	slices.SortFunc(found, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")), cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(a.Path, b.Path))
	})
	type bid struct {
		files []*candidate
		share float64
	}
	var single, whole []bid
	asked := map[string]load{}
	bundles := map[string][]*candidate{}
	for _, c := range found {
		switch {
		case c.skipped != "":
		case c.reproducible:
			bundles[c.folder] = append(bundles[c.folder], c)
		default:
			asked[c.folder] = asked[c.folder].with(c)
			single = append(single, bid{[]*candidate{c}, asked[c.folder].share()})
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(bundles)) {
		whole = append(whole, bid{bundles[folder], load{}.with(bundles[folder]...).share()})
	}
	var used load
	for _, bids := range [][]bid{single, whole} {
		slices.SortStableFunc(bids, func(a, b bid) int { return cmp.Compare(a.share, b.share) })
		for _, b := range bids {
			if next := used.with(b.files...); next.share() <= 1 {
				used = next
				continue
			}
			for _, c := range b.files {
				c.skipped = SkippedNoRoom
			}
		}
	}
}

// manifestOf counts every skipped file, in a bounded number of lines.
func manifestOf(found []*candidate) Manifest {
	type group struct {
		folder string
		reason SkipReason
	}
	m := Manifest{At: time.Now().UTC(), Files: []Artifact{}, Skipped: []Skipped{}}
	groups := map[group][]*candidate{}
	for _, c := range found {
		g := (group{c.folder, c.skipped})
		if c.skipped != "" {
			groups[g] = append(groups[g], c)
		} else {
			m.Files = append(m.Files, c.Artifact)
		}
	}
	for g, files := range groups {
		if all := (load{}).with(files...); all.files > maxSkippedInFolder {
			m.Skipped = append(m.Skipped, Skipped{
				Path:   g.folder,
				Files:  all.files,
				Bytes:  all.bytes,
				Reason: g.reason,
			})
			continue
		}
		for _, c := range files {
			m.Skipped = append(m.Skipped, Skipped{Path: c.Path, Files: 1, Bytes: c.Bytes, Reason: g.reason})
		}
	}
	slices.SortFunc(m.Files, func(a, b Artifact) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortFunc(m.Skipped, func(a, b Skipped) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	m.Skipped = abridge(m.Skipped)
	return m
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
