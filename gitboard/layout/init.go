package layout

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/schema"
)

const ignoreFile = ".gitignore"

// Init gives r's checkout a team file and applies it, or keeps the one that it
// has. It reports whether it wrote one.
func Init(r *repo.Repo, template schema.Template) (created bool, err error) {
	if r.Checkout == "" {
		return false, errors.New("a bare repository has no checkout to write " + schema.LayoutFile + " in; run this in one of its worktrees")
	}
	_, err = update(r, func(current *record) error {
		files, _, err := readCheckout(r)
		if err != nil {
			return err
		}
		created = files.blank()
		if created {
			if files.Team, err = newTeamFile(r, template, current); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(r.Checkout, schema.LayoutFile), []byte(files.Team), 0o666); err != nil {
				return err
			}
			current.Written = digest(files.Team)
		} else if _, _, err := files.read(nil); err != nil {
			return err
		}
		if created || current.blank() {
			if !current.same(files) {
				current.teamFiles = files
				current.Reconciled = ""
			}
			layout, _, _ := files.read(nil) // it was read or written just above
			if current.Trusted, err = boardBranch(r, layout); err != nil {
				return err
			}
		}
		added, err := ignorePersonalFile(r)
		current.Ignored = current.Ignored || added
		return err
	})
	return created, err
}

// newTeamFile brings back the applied file if there is one: `git clean` takes a file that was never committed.
func newTeamFile(r *repo.Repo, template schema.Template, current *record) (string, error) {
	applied, _, _ := current.read(nil) // without one, no branch is named
	branch, err := boardBranch(r, applied)
	if err != nil {
		return "", err
	}
	shared, err := readBoardBranch(r, branch)
	head, headErr := r.Resolve(repo.Head)
	committed, committedErr := readCommit(r, head)
	err = cmp.Or(err, headErr, committedErr)
	switch {
	case err != nil:
		return "", err
	case !committed.blank() && committed.same(current.teamFiles):
		return current.Team, nil
	case !shared.blank():
		return "", fmt.Errorf("branch %s already has a board, and a second %s would conflict with it; "+
			"get that one with `git pull`, `git merge %[1]s` or `git restore %[2]s`", branch, schema.LayoutFile)
	case !current.blank():
		return current.Team, nil
	}
	content, err := schema.NewLayoutFile(template, branch)
	return string(content), err
}

func ignorePersonalFile(r *repo.Repo) (added bool, err error) {
	path := filepath.Join(r.Checkout, ignoreFile)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return false, nil // git does not follow a linked .gitignore; info/exclude still covers the file
	}
	before, err := private.Read(path)
	after := schema.WithLines(before, schema.LocalLayoutFile)
	if err != nil || len(after) == len(before) {
		return false, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return false, err
	}
	_, err = file.Write(after[len(before):])
	return true, errors.Join(err, file.Close())
}

// OwnEdits returns what this tool has written in checkout, and nobody has changed since.
func (s *State) OwnEdits(checkout string) (edits []store.Edit, err error) {
	team, err := readFile(checkout, schema.LayoutFile)
	if err != nil {
		return nil, err
	}
	if team != "" && digest(team) == s.applied.Written {
		edits = append(edits, store.Edit{Path: schema.LayoutFile, Apply: func(committed []byte) []byte {
			if digest(string(committed)) == digest(team) {
				return committed
			}
			return []byte(team)
		}})
	}
	ignore := func(content []byte) []byte { return schema.WithLines(content, schema.LocalLayoutFile) }
	if ignored, err := readFile(checkout, ignoreFile); err != nil {
		return nil, err
	} else if s.applied.Ignored && len(ignore([]byte(ignored))) == len(ignored) {
		edits = append(edits, store.Edit{Path: ignoreFile, Apply: ignore})
	}
	return edits, nil
}

// Uncommitted reports whether the checkout's team file differs from its commit's.
func (s *State) Uncommitted() (bool, error) {
	head, err := s.repo.Resolve(repo.Head)
	if s.repo.Checkout == "" || err != nil {
		return false, err
	}
	committed, err := readCommit(s.repo, head)
	return digest(committed.Team) != digest(s.incoming.Team), err
}

// Unshared reports whether the checkout's team file has changes that the board branch's upstream lacks.
func (s *State) Unshared() (bool, error) {
	tips, err := branchTips(s.repo, s.Branch)
	if s.incoming.blank() || len(tips) == 0 || err != nil {
		return !s.incoming.blank(), err
	}
	shared, err := readCommit(s.repo, tips[len(tips)-1])
	if err != nil || shared.same(s.incoming) {
		return false, err
	}
	inherited, err := s.inherited(tips[len(tips)-1:])
	return !inherited, err
}

// Missing reports whether the applied layout is in neither the checkout nor the board branch.
func (s *State) Missing() (bool, error) {
	if !s.incoming.blank() {
		return false, nil
	}
	shared, err := readBoardBranch(s.repo, s.Branch)
	return shared.blank(), err
}
