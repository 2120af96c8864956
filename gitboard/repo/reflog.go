package repo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/schema"
)

// BranchMove is an entry of a branch's reflog.
type BranchMove struct {
	Branch schema.Branch
	To     Hash
	// Reason is git's own note, such as "commit: Fix the race". Git never translates these.
	Reason string
}

// BranchMoves returns the reflogs of some local branches, or with none named of all. Each branch's entries are
// oldest first. Git may keep no reflog, and drops old entries.
func BranchMoves(ctx context.Context, r *Repo, branches ...schema.Branch) ([]BranchMove, error) {
	if !keepsRefsInFiles(r) {
		return branchMovesByGit(ctx, r, branches)
	}
	logs := filepath.Join(r.CommonDir, "logs")
	if len(branches) == 0 {
		err := listFiles(logs, branchPrefix, func(name string) {
			branch, _ := Ref(name).Branch()
			branches = append(branches, branch)
		})
		if err != nil {
			return nil, err
		}
	}
	var moves []BranchMove
	for _, branch := range branches {
		data, _ := os.ReadFile(filepath.Join(logs, string(BranchRef(branch)))) // it may have none
		// A line is "OLD NEW SIGNATURE", a tab, and the reason.
		for line := range strings.SplitSeq(string(data), "\n") {
			header, reason, _ := strings.Cut(line, "\t")
			if words := strings.Fields(header); len(words) > 1 {
				moves = append(moves, BranchMove{Branch: branch, To: Hash(words[1]), Reason: reason})
			}
		}
	}
	return moves, nil
}

func branchMovesByGit(ctx context.Context, r *Repo, branches []schema.Branch) ([]BranchMove, error) {
	command := Command{Args: []string{
		"log", "--walk-reflogs", "--no-show-signature", "--format=%gD %H %gs", "--ignore-missing", "--stdin",
	}, Stdin: []byte{}}
	for _, branch := range branches {
		command.Stdin = append(command.Stdin, BranchRef(branch)+"\n"...)
	}
	if len(branches) == 0 {
		command.Args = append(command.Args, "--glob=refs/heads")
	}
	log, err := r.Run(ctx, command)
	var moves []BranchMove
	for line := range strings.SplitSeq(log, "\n") {
		words := strings.SplitN(line, " ", 3)
		if len(words) < 3 {
			continue
		}
		ref, _, _ := strings.Cut(words[0], "@{")
		branch, _ := Ref(ref).Branch()
		moves = append(moves, BranchMove{Branch: branch, To: Hash(words[1]), Reason: words[2]})
	}
	slices.Reverse(moves)
	return moves, err
}
