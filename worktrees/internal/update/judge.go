package update

import (
	"bytes"
	"os"
	"regexp"

	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees/internal/branches"
)

// largestText is the size of the largest file in which markers are looked for.
const largestText = 64 << 20

var markerLine = regexp.MustCompile(`(?m)^(?:(?:<{7,}|>{7,}|\|{7,})(?: .*)?|={7})\r?$`)

// judge looks at the branch after a conflict was left to be resolved, and git has nothing unfinished. Nobody's word
// counts: the branch must hold the base, and none of the files may have markers.
func (j *job) judge(at site, left *resolution) error {
	j.Git.Close() // to see the commits that git wrote
	tip, err := branches.Tip(j.Git, j.work.Branch)
	if err != nil {
		return err
	}
	if tip != j.work.Local {
		j.work.Local = tip
		j.work.Tip = tip
	}
	j.done.Tip = tip
	j.stop("", nil)
	now, err := j.Git.Compare(tip, left.Onto)
	if err != nil {
		return err
	}
	j.onto = ""
	if now.Behind > 0 {
		return os.RemoveAll(at.resolutionFile()) // it was aborted
	}
	if marked := j.markedFiles(tip, left); len(marked) > 0 {
		j.stop(Markers, marked)
		return nil
	}
	if err := os.RemoveAll(at.resolutionFile()); err != nil {
		return err
	}
	if now.Ahead == 0 {
		return schema.Conflict.Errorf("", "%s has none of its own commits left after the conflict; if that is a mistake, "+
			"`git reset --keep %.10s` in %s brings them back", j.work.Branch, left.Before, at.Checkout)
	}
	return j.noteResolved(left)
}

func (j *job) noteResolved(left *resolution) error {
	gained, err := j.Git.Compare(left.Before, left.Onto)
	if err != nil {
		return err
	}
	kept, err := j.Git.Compare(left.Before, j.done.Tip)
	if err != nil {
		return err
	}
	j.done.Commits = gained.Behind
	j.done.Resolved = sortedPaths(left.Files)
	j.done.Method = Merged
	if kept.Ahead > 0 {
		j.done.Method = Rebased
	}
	return j.noteRewriting()
}

func (j *job) markedFiles(tip repo.Hash, left *resolution) []string {
	var marked []string
	for _, path := range sortedPaths(left.Files) {
		if j.hasNewMarkers(path, j.textIn(tip, path), left) {
			marked = append(marked, path)
		}
	}
	return marked
}

// hasNewMarkers allows for the lines that only look like markers, and that either side had before.
func (j *job) hasNewMarkers(path string, content []byte, left *resolution) bool {
	known := map[string]bool{}
	for _, side := range []repo.Hash{left.Before, left.Onto} {
		for _, line := range markerLine.FindAll(j.textIn(side, path), -1) {
			known[markerText(line)] = true
		}
	}
	for _, line := range markerLine.FindAll(content, -1) {
		if !known[markerText(line)] {
			return true
		}
	}
	return false
}

func markerText(line []byte) string { return string(bytes.TrimSuffix(line, []byte("\r"))) }

// textIn is empty for anything that git would not put markers in, such as a submodule.
func (j *job) textIn(commit repo.Hash, path string) []byte {
	text, _ := j.Git.ReadFile(commit, path, largestText)
	return text
}
