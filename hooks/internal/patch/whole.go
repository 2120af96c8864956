package patch

import "strings"

// Whole returns a file's change as one hunk that has every line of the file. content is the file after the change.
func Whole(file *DiffFile, content string) DiffHunk {
	var texts []string
	for text := range strings.Lines(content) {
		texts = append(texts, text)
	}
	whole := DiffHunk{OldStart: 1, NewStart: 1}
	fillUpTo := func(last int) {
		for whole.NewLines < min(last, len(texts)) {
			text, ended := strings.CutSuffix(texts[whole.NewLines], "\n")
			whole.OldLines++
			whole.NewLines++
			line := DiffLine{Kind: LineContext, Old: whole.OldLines, New: whole.NewLines, Text: text, NoNewline: !ended}
			whole.Lines = append(whole.Lines, line)
		}
	}
	for _, hunk := range file.Hunks {
		fillUpTo(hunk.NewStart - 1)
		whole.Lines = append(whole.Lines, hunk.Lines...)
		whole.OldLines += hunk.OldLines
		whole.NewLines += hunk.NewLines
	}
	fillUpTo(len(texts))
	return whole
}
