package edit

import (
	"fmt"
	"os"
	"path/filepath"

	"kangentic/gitboard"
	"kangentic/schema"
)

// ReadAttachments reads the files to attach to a task, and returns their contents in the same order.
func ReadAttachments(paths []string) (attachments []gitboard.Attachment, contents [][]byte, err error) {
	for _, path := range paths {
		content, err := readAttachment(path)
		if err != nil {
			return nil, nil, err
		}
		attachment := gitboard.Attachment{Name: filepath.Base(path), Content: schema.HashContent(content)}
		attachments = append(attachments, attachment)
		contents = append(contents, content)
	}
	return attachments, contents, nil
}

func readAttachment(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("attach: %w", err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file; attach files one by one", path)
	}
	if info.Size() > schema.MaxAttachmentBytes {
		return nil, fmt.Errorf("the attachment %s is over the limit of 25 MiB; link to it in the description instead", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("attach: %w", err)
	}
	return content, nil
}
