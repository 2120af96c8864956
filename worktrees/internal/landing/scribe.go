package landing

import (
	"context"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// scribe writes the commits of one task's landing.
type scribe struct {
	objects
	Task    schema.TaskID
	Title   string
	Base    schema.Branch
	Options Options
	writer  func() message.Writer
}

// text returns a message as the team's rules and hooks leave it. No hook can take the last trailer out.
func (s scribe) text(ctx context.Context, m message.Message) (string, error) {
	text, err := s.writer().Text(ctx, m)
	trailer := m.Trailers[len(m.Trailers)-1]
	if err != nil || hasLine(text, trailer) {
		return text, err
	}
	return message.Rules{}.Text(message.Message{Own: text, Trailers: []string{trailer}}, s.Options.Author), nil
}

// write stores a commit by the person who lands.
func (s scribe) write(ctx context.Context, m message.Message, tree repo.Hash, parents ...repo.Hash) (repo.Hash, error) {
	text, err := s.text(ctx, m)
	if err != nil {
		return "", err
	}
	return repo.CommitTree(ctx, s.Git, repo.Commit{Tree: tree, Parents: parents}, s.Options.Author, text)
}
