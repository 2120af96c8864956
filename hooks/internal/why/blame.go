package why

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/local"
	"kangentic/hooks/internal/threads"
	"kangentic/schema"
)

// blamed is a line, and what git says of it.
type blamed struct {
	path   string
	number int
	text   string
	// top is the commit from which its history is followed.
	top repo.Hash
	// commit is nil if the line is not committed. formerPath is what that commit called the file.
	commit     *commit
	formerPath string
	// atBoundary says that the commit has no parent here.
	atBoundary bool
}

func (s *Service) blame(ctx context.Context, question Question) (blamed, error) {
	span := schema.Span{Path: question.Path, Line: question.Line, EndLine: question.Line, Side: schema.NewSide}
	if err := span.Check(); err != nil {
		return blamed{}, err
	}
	revision := question.Revision
	if revision == "" && s.Repo.Checkout == "" {
		revision = string(s.Work.DefaultBases()[0])
	}
	top, err := s.Repo.ResolveRevision(ctx, cmp.Or(revision, "HEAD"))
	if err != nil {
		return blamed{}, err
	}
	if top == "" && revision != "" {
		return blamed{}, schema.Unknown.Lookupf("rev", revision, "git knows no revision %q; name a branch or a commit", revision)
	}
	dir := s.Repo.Checkout
	if revision != "" {
		dir = ""
	}
	line, err := s.read(question, top, dir, cmp.Or(revision, "this checkout"))
	if err != nil {
		return blamed{}, err
	}
	args := []string{"--literal-pathspecs", "blame", "--porcelain", "--no-textconv", fmt.Sprintf("-L%d,%[1]d", line.number)}
	if dir == "" {
		args = append(args, string(top))
	} else if tracked, err := s.Repo.Git(ctx, "--literal-pathspecs", "ls-files", "--", line.path); tracked == "" {
		return line, err
	}
	output, err := s.Repo.Git(ctx, append(args, "--", line.path)...)
	if err != nil {
		return blamed{}, err
	}
	return s.withBlame(ctx, line, strings.Split(output, "\n"))
}

// read finds the line in a commit, or in its checkout if dir is set. where names that in a message.
func (s *Service) read(question Question, top repo.Hash, dir, where string) (blamed, error) {
	paths := local.PathsFor(question.Path, question.Dir, s.Repo.Checkout)
	if len(paths) == 0 {
		return blamed{}, schema.Invalid.Errorf("path", "%q is outside this checkout; name a file in it", question.Path)
	}
	for _, path := range paths {
		lines, err := threads.ReadLines(s.Repo, top, dir, path)
		switch {
		case errors.Is(err, threads.ErrMissing):
			continue
		case threads.HasNoLines(err):
			return blamed{}, schema.Invalid.Errorf("path", "%q %v, so it has no lines to trace", path, err)
		case err != nil:
			return blamed{}, fmt.Errorf("cannot read %q: %w", path, err)
		case question.Line > len(lines):
			return blamed{}, schema.Invalid.Errorf("line", "%q has no line %d; it has %s in %s",
				path, question.Line, gitboard.Count(len(lines), "line"), where)
		}
		return blamed{path: path, number: question.Line, text: lines[question.Line-1], top: top}, nil
	}
	return blamed{}, schema.Unknown.Lookupf("path", question.Path, "%s has no file %q", where, paths[0])
}

// withBlame reads git's porcelain format, which starts with the commit. Zeros stand for none.
func (s *Service) withBlame(ctx context.Context, line blamed, porcelain []string) (blamed, error) {
	hash, _, _ := strings.Cut(porcelain[0], " ")
	if strings.Trim(hash, "0") == "" {
		return line, nil
	}
	line.atBoundary = slices.Contains(porcelain, "boundary")
	for _, header := range porcelain {
		if name, found := strings.CutPrefix(header, "filename "); found {
			unquoted, _ := strconv.Unquote(name) // git quotes only an odd name
			line.formerPath = cmp.Or(unquoted, name)
		}
	}
	found, err := s.commit(ctx, repo.Hash(hash))
	line.commit = &found
	line.atBoundary = line.atBoundary || len(found.parents) == 0
	return line, err
}
