package layout

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// teamFiles is the layout that comes through git.
type teamFiles struct {
	Team string `json:"team"`
	// Local is the personal file if git tracks it or has ever stored its content, for then it may be a teammate's.
	Local string `json:"local,omitempty"`
}

func (f teamFiles) blank() bool { return schema.LayoutIsBlank([]byte(f.Team)) }

func (f teamFiles) same(other teamFiles) bool {
	if f == other {
		return true
	}
	return digest(f.Team) == digest(other.Team) && digest(f.Local) == digest(other.Local)
}

func digest(content string) string { return schema.LayoutDigest([]byte(content)) }

func (f teamFiles) read(personal []byte) (schema.Layout, []schema.Warning, error) {
	local := personal
	if len(local) == 0 {
		local = []byte(f.Local)
	}
	return schema.ReadLayout([]byte(f.Team), local)
}

// readFile stops one byte past the limit, which is enough for the reader to refuse the file.
func readFile(dir, name string) (string, error) {
	if dir == "" {
		return "", nil
	}
	file, err := os.Open(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(io.LimitReader(file, schema.MaxLayoutBytes+1))
	return string(content), errors.Join(err, file.Close())
}

// readCheckout takes the personal file from the main checkout if this one has
// none: being untracked, it is not copied to a new worktree.
func readCheckout(r *repo.Repo) (team teamFiles, personal []byte, err error) {
	if team.Team, err = readFile(r.Checkout, paths(r).LayoutFile()); err != nil {
		return team, nil, err
	}
	local, tracked, err := readLocal(r)
	if err != nil {
		return team, nil, err
	}
	if tracked {
		team.Local = local
		return team, nil, nil
	}
	if local != "" {
		return team, []byte(local), nil
	}
	personal, err = readMainPersonal(r)
	return team, personal, err
}

// readMainPersonal returns the main checkout's personal file, if r is another checkout.
func readMainPersonal(r *repo.Repo) ([]byte, error) {
	if r.MainCheckout == "" || r.MainCheckout == r.Checkout {
		return nil, nil
	}
	main, err := repo.Open(r.MainCheckout)
	if err != nil {
		return nil, err
	}
	defer main.Close()
	local, tracked, err := readLocal(main)
	if tracked || err != nil {
		return nil, err
	}
	return []byte(local), nil
}

func readLocal(r *repo.Repo) (content string, tracked bool, err error) {
	name := paths(r).LocalLayoutFile()
	content, err = readFile(r.Checkout, name)
	if content == "" || err != nil {
		return "", false, err
	}
	tracked, err = r.Knows(name, []byte(content), []byte(schema.WithLF(content)))
	return content, tracked, err
}

func readCommit(r *repo.Repo, commit repo.Hash) (teamFiles, error) {
	team, err := readCommitted(r, commit, paths(r).LayoutFile())
	if err != nil {
		return teamFiles{}, err
	}
	local, err := readCommitted(r, commit, paths(r).LocalLayoutFile())
	if err != nil {
		return teamFiles{}, err
	}
	return teamFiles{Team: team, Local: local}, nil
}

func readCommitted(r *repo.Repo, commit repo.Hash, name string) (string, error) {
	content, err := r.ReadFile(commit, name, schema.MaxLayoutBytes)
	if err != nil {
		return "", fmt.Errorf("read the layout in commit %.10s: %w", commit, err)
	}
	return string(content), nil
}

func readBoardBranch(r *repo.Repo, branch schema.Branch) (teamFiles, error) {
	tips, err := branchTips(r, branch)
	if err != nil {
		return teamFiles{}, err
	}
	for _, tip := range tips {
		files, err := readCommit(r, tip)
		if err != nil {
			return teamFiles{}, err
		}
		if !files.blank() {
			return files, nil
		}
	}
	return teamFiles{}, nil
}
