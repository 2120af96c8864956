package changes

import (
	"context"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/patch"
)

// markGenerated goes by the attribute linguist-generated where that is set, either way, and else by name and header.
func (s *Service) markGenerated(ctx context.Context, diff *TaskDiff, c *checkout) error {
	if len(diff.Files) == 0 {
		return nil
	}
	attributes, err := s.generatedAttributes(ctx, diff, c)
	if err != nil {
		return err
	}
	for i := range diff.Files {
		file := &diff.Files[i]
		switch attributes[file.Path] {
		case "set", "true":
			file.Generated = true
		case "unset", "false":
		default:
			file.Generated = patch.HasGeneratedName(file.Path) || patch.HasGeneratedHeader(s.headerOf(file))
		}
	}
	return nil
}

// generatedAttributes reads the .gitattributes files as the task has them.
func (s *Service) generatedAttributes(ctx context.Context, diff *TaskDiff, c *checkout) (map[string]string, error) {
	names := make([]string, len(diff.Files))
	for i := range diff.Files {
		names[i] = diff.Files[i].Path
	}
	args := []string{"check-attr", "-z", "--stdin", "linguist-generated"}
	var output string
	var err error
	if c != nil {
		output, err = s.Repo.Run(ctx, repo.Command{Dir: c.path, Args: args, Stdin: joinNames(names), Unattended: true})
	} else {
		output, err = s.runOnTree(ctx, diff.Span.To, names, append(args, "--cached"))
	}
	// Each answer is the path, the attribute and its value.
	fields := strings.Split(output, "\x00")
	values := make(map[string]string, len(names))
	for i := 0; i+2 < len(fields); i += 3 {
		values[fields[i]] = fields[i+2]
	}
	return values, err
}

func (s *Service) runOnTree(ctx context.Context, tree repo.Hash, names, args []string) (string, error) {
	index, err := s.newScratchIndex("")
	if err != nil {
		return "", err
	}
	defer index.discard()
	if _, err := index.run(ctx, nil, "read-tree", string(tree)); err != nil {
		return "", err
	}
	return index.run(ctx, names, args...)
}

// headerOf returns at least the first lines of a file. It is empty for one that cannot be read, which then stays unfolded.
func (s *Service) headerOf(file *patch.DiffFile) string {
	const maxBytes = 8 << 20
	if len(file.Hunks) == 0 {
		return ""
	}
	first := &file.Hunks[0]
	hasHeader := first.NewStart == 1 && first.NewLines >= patch.HeaderLines
	if hasHeader || file.Status == patch.FileAdded || !file.HasContent() {
		return startOf(first, file.Status == patch.FileDeleted)
	}
	content, _ := s.Repo.BlobOfMany(file.Blob, maxBytes)
	return string(content)
}

// startOf returns the first lines of a hunk's new side, or of a deleted file.
func startOf(hunk *patch.DiffHunk, isDeleted bool) string {
	var header strings.Builder
	for _, line := range hunk.Lines {
		if line.New > patch.HeaderLines || isDeleted && line.Old > patch.HeaderLines {
			break
		}
		if line.New > 0 || isDeleted {
			header.WriteString(line.Text + "\n")
		}
	}
	return header.String()
}
