package layout

import (
	"cmp"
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
	return f == other || digest(f.Team) == digest(other.Team) && digest(f.Local) == digest(other.Local)
}

func digest(content string) string { return schema.LayoutDigest([]byte(content)) }

func (f teamFiles) read(personal []byte) (schema.Layout, []schema.Warning, error) {
	return schema.ReadLayout([]byte(f.Team), []byte(cmp.Or(string(personal), f.Local)))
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
	if team.Team, err = readFile(r.Checkout, schema.LayoutFile); err != nil {
		return team, nil, err
	}
	local, tracked, err := readLocal(r)
	if tracked {
		team.Local = local
		return team, nil, err
	}
	if local != "" || err != nil || r.MainCheckout == "" || r.MainCheckout == r.Checkout {
		return team, []byte(local), err
	}
	main, err := repo.Open(r.MainCheckout)
	if err != nil {
		return team, nil, err
	}
	defer main.Close()
	local, tracked, err = readLocal(main)
	if tracked {
		local = ""
	}
	return team, []byte(local), err
}

func readLocal(r *repo.Repo) (content string, tracked bool, err error) {
	if content, err = readFile(r.Checkout, schema.LocalLayoutFile); content == "" || err != nil {
		return "", false, err
	}
	tracked, err = r.Knows(schema.LocalLayoutFile, []byte(content), []byte(schema.WithLF(content)))
	return content, tracked, err
}

func readCommit(r *repo.Repo, commit repo.Hash) (teamFiles, error) {
	team, teamErr := r.ReadFile(commit, schema.LayoutFile, schema.MaxLayoutBytes)
	local, localErr := r.ReadFile(commit, schema.LocalLayoutFile, schema.MaxLayoutBytes)
	if err := cmp.Or(teamErr, localErr); err != nil {
		return teamFiles{}, fmt.Errorf("read the layout in commit %.10s: %w", commit, err)
	}
	return teamFiles{Team: string(team), Local: string(local)}, nil
}

func readBoardBranch(r *repo.Repo, branch schema.Branch) (teamFiles, error) {
	tips, err := branchTips(r, branch)
	for _, tip := range tips {
		if files, err := readCommit(r, tip); err != nil || !files.blank() {
			return files, err
		}
	}
	return teamFiles{}, err
}
