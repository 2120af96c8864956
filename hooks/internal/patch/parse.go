package patch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
)

// Options are those of `git diff-tree` whose output Parse reads.
func Options() []string { return []string{"--raw", "-z", "--patch"} }

var errUnexpected = errors.New("git described the change in a form that this build cannot read")

// Parse reads git's output, which lists the files and then has their patches in the same order. Names come from the
// list, where git does not quote them.
func Parse(output string) ([]DiffFile, error) {
	files, patches, err := parseList(output)
	if err != nil {
		return nil, err
	}
	p := parser{files: files, at: -1}
	for line := range strings.SplitSeq(patches, "\n") {
		if err := p.read(line); err != nil {
			return nil, err
		}
	}
	var text []byte
	for i := range files {
		text = appendEssence(text[:0], &files[i])
		files[i].Digest = FileDigest(fmt.Sprintf("%.12x", sha256.Sum256(text)))
	}
	return files, nil
}

// parseList reads entries of ":MODE MODE BLOB BLOB STATUS" and one path, or two for a rename.
func parseList(output string) (files []DiffFile, rest string, err error) {
	files = []DiffFile{}
	next := func() (field string) {
		field, output, _ = strings.Cut(output, "\x00")
		return field
	}
	for strings.HasPrefix(output, ":") {
		words := strings.Fields(next()[1:])
		if len(words) != 5 {
			return nil, "", errUnexpected
		}
		file := DiffFile{
			Path:    next(),
			Status:  FileModified,
			OldMode: FileMode(unlessZero(words[0])),
			Mode:    FileMode(unlessZero(words[1])),
			OldBlob: repo.Hash(unlessZero(words[2])),
			Blob:    repo.Hash(unlessZero(words[3])),
		}
		switch words[4][0] {
		case 'A':
			file.Status = FileAdded
		case 'D':
			file.Status = FileDeleted
		case 'R':
			file.Status = FileRenamed
			file.OldPath = file.Path
			file.Path = next()
		}
		files = append(files, file)
	}
	return files, strings.TrimPrefix(output, "\x00"), nil
}

func unlessZero(word string) string {
	if strings.Trim(word, "0") == "" {
		return ""
	}
	return word
}

// parser reads patches line by line.
type parser struct {
	files []DiffFile
	// at is the file that is being read, and header the first line of its patch.
	at     int
	header string
	// hunk is nil outside a hunk. old and new are the numbers of its next lines.
	hunk     *DiffHunk
	old, new int
}

func (p *parser) read(line string) error {
	switch {
	case line == "":
	case strings.HasPrefix(line, "diff --git "):
		return p.startFile(line)
	case p.at < 0:
		return errUnexpected
	case strings.HasPrefix(line, "@@ "):
		return p.startHunk(line)
	case p.hunk != nil:
		p.addLine(line)
	case strings.HasPrefix(line, "Binary files "):
		p.files[p.at].Binary = true
	}
	return nil
}

func (p *parser) startFile(header string) error {
	// A file that becomes a link has two patches: one deletes it, and one adds it.
	if header != p.header {
		p.at++
	}
	p.header = header
	p.hunk = nil
	if p.at >= len(p.files) {
		return errUnexpected
	}
	return nil
}

func (p *parser) startHunk(line string) error {
	ranges, heading, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), " @@")
	before, after, found := strings.Cut(ranges, " +")
	if !found {
		return errUnexpected
	}
	hunk := DiffHunk{Heading: strings.TrimPrefix(heading, " ")}
	hunk.OldStart, hunk.OldLines = parseRange(before)
	hunk.NewStart, hunk.NewLines = parseRange(after)
	hunk.Lines = make([]DiffLine, 0, hunk.OldLines+hunk.NewLines)
	file := &p.files[p.at]
	file.Hunks = append(file.Hunks, hunk)
	p.hunk = &file.Hunks[len(file.Hunks)-1]
	p.old = hunk.OldStart
	p.new = hunk.NewStart
	return nil
}

// parseRange reads "START,LINES", or "START" for one line.
func parseRange(text string) (start, lines int) {
	first, count, found := strings.Cut(text, ",")
	start, _ = strconv.Atoi(first) // git writes nothing but digits here
	if !found {
		return start, 1
	}
	lines, _ = strconv.Atoi(count)
	return start, lines
}

func (p *parser) addLine(text string) {
	line := DiffLine{Kind: LineContext, Text: text[1:]}
	switch text[0] {
	case '\\':
		if last := len(p.hunk.Lines) - 1; last >= 0 {
			p.hunk.Lines[last].NoNewline = true
		}
		return
	case '+':
		line.Kind = LineAdded
		p.files[p.at].Added++
	case '-':
		line.Kind = LineRemoved
		p.files[p.at].Removed++
	}
	if line.Kind != LineAdded {
		line.Old = p.old
		p.old++
	}
	if line.Kind != LineRemoved {
		line.New = p.new
		p.new++
	}
	p.hunk.Lines = append(p.hunk.Lines, line)
}

// appendEssence takes the changed lines and their neighbours, without numbers. A clean merge leaves those as they are,
// since git takes changes to neighbouring lines for a conflict.
func appendEssence(text []byte, file *DiffFile) []byte {
	text = fmt.Appendf(text, "%s\x00%s\x00%s\x00%s\x00", file.OldPath, file.Path, file.OldMode, file.Mode)
	if file.Binary {
		text = fmt.Appendf(text, "%s %s", file.OldBlob, file.Blob)
	}
	for _, hunk := range file.Hunks {
		changes := func(i int) bool { return i >= 0 && i < len(hunk.Lines) && hunk.Lines[i].Kind != LineContext }
		for i, line := range hunk.Lines {
			if !changes(i-1) && !changes(i) && !changes(i+1) {
				continue
			}
			text = append(text, line.Kind.Sign()...)
			text = append(text, line.Text...)
			if !line.NoNewline {
				text = append(text, '\n')
			}
		}
	}
	return text
}
