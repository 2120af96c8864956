package redact

import (
	"maps"
	"regexp"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// clockSkew is how far before a task's first event a commit may be dated, and still quote the task.
const clockSkew = time.Hour

var (
	// subjectType is the start of a subject that a team's rules may ask for, as in "chore(board): ".
	subjectType = regexp.MustCompile(`^[A-Za-z]{1,10}(\([A-Za-z-]{1,12}\))?!?: `)
	trailer     = regexp.MustCompile(`(?i)^([a-z-]+-by|change-id): `)
)

// message returns a commit's or a tag's message without the tasks' text.
func (r *Redaction) message(commit repo.Commit, text string) (string, error) {
	touches, err := r.touchesText(commit)
	if err != nil {
		return "", err
	}
	if touches && len(commit.Parents) == 1 {
		boardOnly, err := r.isBoardOnly(commit)
		if err != nil {
			return "", err
		}
		if boardOnly {
			text = r.blank(text)
		}
	}
	for _, t := range r.traces {
		isAbout := touches || strings.Contains(text, string(t.task))
		isOlder := commit.Time().Before(t.since.Add(-clockSkew))
		if len(t.titles) == 0 || (isOlder && !isAbout) {
			continue
		}
		lines := strings.Split(t.hideKeys(t.hideBranches(text)), "\n")
		for i, line := range lines {
			if isAbout && !trailer.MatchString(line) {
				lines[i] = t.hideText(line)
			}
		}
		text = strings.Join(lines, "\n")
	}
	return text, nil
}

// blank is for the message of a board commit, which a template or a person may have worded in any way.
// It keeps only the subject's type, the lines about other tasks, and the trailers.
func (r *Redaction) blank(text string) string {
	var others, trailers string
	for line := range strings.Lines(text) {
		id, _, _ := strings.Cut(line, " ")
		if r.bystanders[schema.TaskID(id)] {
			others += line
		} else if trailer.MatchString(line) {
			trailers += line
		}
	}
	text = subjectType.FindString(text) + schema.PurgedText + "\n"
	for _, paragraph := range []string{others, trailers} {
		if paragraph != "" {
			text += "\n" + paragraph
		}
	}
	return text
}

// touchesText reports whether a commit adds or removes a file that is redacted. A merge that only takes one
// side's files does not.
func (r *Redaction) touchesText(commit repo.Commit) (bool, error) {
	own, err := r.writer.Edits(commit.Tree)
	if len(commit.Parents) == 0 || err != nil {
		return len(own) > 0, err
	}
	inherited := map[string]repo.Hash{}
	for _, hash := range commit.Parents {
		parent, err := r.repo.Commit(hash)
		if err != nil {
			return false, err
		}
		edits, err := r.writer.Edits(parent.Tree)
		if err != nil {
			return false, err
		}
		maps.Copy(inherited, edits)
	}
	return !maps.Equal(own, inherited), nil
}

func (r *Redaction) isBoardOnly(commit repo.Commit) (bool, error) {
	parent, err := r.repo.Commit(commit.Parents[0])
	if err != nil {
		return false, err
	}
	changed, err := r.repo.DiffTrees(parent.Tree, commit.Tree)
	for path := range changed {
		isOurs := strings.HasPrefix(path, home.BoardsDir+"/") || path == r.home.LayoutFile() || path == ".gitignore"
		if !isOurs {
			return false, err
		}
	}
	return true, err
}
