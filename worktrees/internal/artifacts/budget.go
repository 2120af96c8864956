package artifacts

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxFileBytes  = 10 << 20
	maxTotalBytes = 64 << 20
	// maxFiles bounds the time that copying takes, and the manifest's length.
	maxFiles = 2000

	// A folder of build output is copied only while that costs next to nothing, in case a note lies in it.
	maxOutputBytes = 1 << 20
	maxOutputFiles = 100
)

// size is what some files take of the budget.
type size struct {
	files int
	bytes int64
}

func sizeOf(files ...*candidate) size {
	total := size{files: len(files)}
	for _, c := range files {
		total.bytes += c.Bytes
	}
	return total
}

func (s size) plus(other size) size {
	return size{files: s.files + other.files, bytes: s.bytes + other.bytes}
}

// share is the part of the budget that s takes, by whichever limit it is nearer to.
func (s size) share() float64 {
	return max(float64(s.files)/maxFiles, float64(s.bytes)/maxTotalBytes)
}

// batch is files that are copied together or not at all.
type batch struct {
	files []*candidate
	// folderShare is how much of the budget their folder takes once they are in. The lowest goes first.
	folderShare float64
}

// applyBudget marks the candidates that there is no room for. Folders fill up at the same pace, each from its
// shallowest and smallest file, so a huge one gets only what the others leave. A reproducible folder comes after
// them all, whole or not at all.
func applyBudget(found []*candidate) {
	skipBuildOutput(found)
	slices.SortFunc(found, shallowestAndSmallestFirst)
	var used size
	for _, b := range slices.Concat(singleFiles(found), reproducibleFolders(found)) {
		next := used.plus(sizeOf(b.files...))
		if next.share() <= 1 {
			used = next
			continue
		}
		for _, c := range b.files {
			c.skipped = SkippedNoRoom
		}
	}
}

// skipBuildOutput marks all files of the reproducible folders that are not tiny.
func skipBuildOutput(found []*candidate) {
	folders := map[string]size{}
	for _, c := range found {
		if c.reproducible {
			folders[c.folder] = folders[c.folder].plus(sizeOf(c))
		}
	}
	for _, c := range found {
		total := folders[c.folder]
		if c.reproducible && (total.bytes > maxOutputBytes || total.files > maxOutputFiles) {
			c.skipped = SkippedBuildOutput
		}
	}
}

func shallowestAndSmallestFirst(a, b *candidate) int {
	return cmp.Or(
		cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")),
		cmp.Compare(a.Bytes, b.Bytes),
		cmp.Compare(a.Path, b.Path),
	)
}

// singleFiles makes a batch of each file outside the reproducible folders.
func singleFiles(found []*candidate) []batch {
	var batches []batch
	folders := map[string]size{}
	for _, c := range found {
		if c.skipped != "" || c.reproducible {
			continue
		}
		folders[c.folder] = folders[c.folder].plus(sizeOf(c))
		batches = append(batches, batch{files: []*candidate{c}, folderShare: folders[c.folder].share()})
	}
	slices.SortStableFunc(batches, byFolderShare)
	return batches
}

// reproducibleFolders makes a batch of each such folder.
func reproducibleFolders(found []*candidate) []batch {
	folders := map[string][]*candidate{}
	for _, c := range found {
		if c.skipped == "" && c.reproducible {
			folders[c.folder] = append(folders[c.folder], c)
		}
	}
	var batches []batch
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		files := folders[folder]
		batches = append(batches, batch{files: files, folderShare: sizeOf(files...).share()})
	}
	slices.SortStableFunc(batches, byFolderShare)
	return batches
}

func byFolderShare(a, b batch) int { return cmp.Compare(a.folderShare, b.folderShare) }
