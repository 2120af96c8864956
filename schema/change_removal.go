package schema

import (
	"fmt"
	"path"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// markerLetter starts the random part of a change file's name. No id has this letter, so it marks the files of builds
// that announce removals. In a name, the marker usually needs no file of its own, and it outlasts a squash.
const markerLetter = "u"

// MarkedChanges is the glob, within the folder of change files, of those that carry the marker.
const MarkedChanges = "**/*-" + markerLetter + "???????.yaml"

// IsMarked reports whether the path carries the marker.
func (p ChangePath) IsMarked() bool {
	marked, _ := path.Match(path.Base(MarkedChanges), path.Base(string(p))) // the pattern is valid
	return marked
}

// MarkerFile is the content of a change file that is there only for the marker in its name.
func MarkerFile() []byte {
	return []byte("# This file holds no change. From here on, kangentic announces a commit that removes change files.\n" +
		changeHeader())
}

const acceptanceSuffix = ".accepted.yaml"

// NewAcceptancePath is NewChangePath for a file that holds an Acceptance.
func NewAcceptancePath(now time.Time, author Person) ChangePath {
	return ChangePath(strings.TrimSuffix(string(NewChangePath(now, author)), ".yaml") + acceptanceSuffix)
}

// IsAcceptance reports whether the path is that of an Acceptance.
func (p ChangePath) IsAcceptance() bool { return strings.HasSuffix(string(p), acceptanceSuffix) }

// Acceptance is a person's word that some commits were right to remove the board's files.
// It is stored as a change file with no events, which an older build reads without a warning.
type Acceptance struct {
	Format   int               `yaml:"format"`
	By       Person            `yaml:"by"`
	Removals []AcceptedRemoval `yaml:"acceptedRemovals"`
}

// AcceptedRemoval is one commit of an Acceptance.
type AcceptedRemoval struct {
	Commit string `yaml:"commit"`
	// Fingerprint finds the commit again after a rebase.
	Fingerprint string   `yaml:"fingerprint"`
	Files       []string `yaml:"files"`
}

// Encode returns the content of the acceptance's file.
func (a Acceptance) Encode() []byte {
	out := []byte(changeHeader() + "by: ")
	out = appendLine(out, string(a.By))
	out = append(out, "acceptedRemovals:\n"...)
	for _, removal := range a.Removals {
		out = fmt.Appendf(out, "  - commit: %q\n    fingerprint: %q\n    files:\n", removal.Commit, removal.Fingerprint)
		for _, file := range removal.Files {
			out = appendLine(append(out, "      - "...), file)
		}
	}
	return out
}

// ReadAcceptance reads what Encode wrote.
func ReadAcceptance(data []byte) (Acceptance, error) {
	if _, err := ReadChangeFile(data); err != nil {
		return Acceptance{}, err
	}
	var acceptance Acceptance
	err := yaml.Unmarshal(data, &acceptance)
	return acceptance, err
}
