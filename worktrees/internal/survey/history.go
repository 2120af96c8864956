package survey

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// baseCommit is a commit of the base.
type baseCommit struct {
	commit
	tree    repo.Hash
	subject string
	// time is when it was committed, in seconds.
	time int64
	// place is its index in the history.
	place int
	// change is empty for a merge, and until readChanges has read it.
	change change
}

// history is the base's commits since the oldest fork.
type history struct {
	// commits has each commit before its parents.
	commits []*baseCommit
	byHash  map[repo.Hash]*baseCommit
	// held says, for each fork that was asked about, which of the commits it builds on.
	held map[repo.Hash][]bool
}

// readHistory reads far enough back to know what each of the forks lacks.
func readHistory(ctx context.Context, git *repo.Repo, g graph, baseTip repo.Hash, forks []repo.Hash) (*history, error) {
	forks = slices.DeleteFunc(slices.Clone(forks), func(fork repo.Hash) bool { return fork == baseTip })
	if len(forks) == 0 {
		return newHistory(nil), nil
	}
	oldest := slices.MinFunc(forks, func(a, b repo.Hash) int { return cmp.Compare(g.times[a], g.times[b]) })
	h, err := walkBase(ctx, git, baseTip, "^"+oldest)
	if err != nil {
		return nil, err
	}
	// The dates can mislead, as when several forks were made in one second.
	if slices.ContainsFunc(forks, func(fork repo.Hash) bool { return fork != oldest && h.byHash[fork] == nil }) {
		return walkBase(ctx, git, baseTip)
	}
	return h, nil
}

func walkBase(ctx context.Context, git *repo.Repo, revisions ...repo.Hash) (*history, error) {
	lines, err := revList(ctx, git, revisions, "--topo-order", "--no-commit-header", "--format=%H %T %P%x00%ct%x00%s")
	return newHistory(lines), err
}

func newHistory(lines []string) *history {
	h := &history{byHash: make(map[repo.Hash]*baseCommit, len(lines)), held: map[repo.Hash][]bool{}}
	for place, line := range lines {
		header, rest, _ := strings.Cut(line, "\x00")
		date, subject, _ := strings.Cut(rest, "\x00")
		hashes := hashesOf(strings.Fields(header))
		c := &baseCommit{commit: commit{hash: hashes[0], parents: hashes[2:]}, tree: hashes[1], subject: subject, place: place}
		c.time, _ = strconv.ParseInt(date, 10, 64) // git also reads a broken date as 0
		h.commits = append(h.commits, c)
		h.byHash[c.hash] = c
	}
	return h
}

// placeOf puts the oldest fork, which the history leaves out, after every commit.
func (h *history) placeOf(hash repo.Hash) int {
	if c := h.byHash[hash]; c != nil {
		return c.place
	}
	return len(h.commits)
}

// newest returns the fork that builds on the others.
func (h *history) newest(forks []repo.Hash) repo.Hash {
	return slices.MinFunc(forks, func(a, b repo.Hash) int { return cmp.Compare(h.placeOf(a), h.placeOf(b)) })
}

// isAfter reports whether fork lacks a commit.
func (h *history) isAfter(c *baseCommit, fork repo.Hash) bool {
	return c.place < h.placeOf(fork) || !h.heldBy(fork)[c.place]
}

// countAfter counts the commits that fork lacks.
func (h *history) countAfter(fork repo.Hash) int {
	count := 0
	for _, held := range h.heldBy(fork) {
		if !held {
			count++
		}
	}
	return count
}

func (h *history) heldBy(fork repo.Hash) []bool {
	if held, known := h.held[fork]; known {
		return held
	}
	held := make([]bool, len(h.commits))
	start := h.placeOf(fork)
	for _, c := range h.commits[start:] {
		if c.place != start && !held[c.place] {
			continue
		}
		held[c.place] = true
		for _, parent := range c.parents {
			if older := h.byHash[parent]; older != nil {
				held[older.place] = true
			}
		}
	}
	h.held[fork] = held
	return held
}

// mergeSubjects maps each commit that a merge brought in to that merge's subject.
func (h *history) mergeSubjects() map[repo.Hash]string {
	subjects := map[repo.Hash]string{}
	for _, c := range h.commits {
		for _, parent := range c.parents[min(1, len(c.parents)):] {
			subjects[parent] += c.subject + "\n"
		}
	}
	return subjects
}

// tasksInTrailers says of each task whether the newest of the base's commits that names it lands it, or reverts it.
func tasksInTrailers(ctx context.Context, git *repo.Repo, baseTip repo.Hash) (map[schema.TaskID]bool, error) {
	// Git reads trailers only in the last paragraph, and a host's squash puts other messages after them.
	lines, err := revList(ctx, git, []repo.Hash{baseTip}, "--topo-order", "--reverse", "--fixed-strings",
		"--grep="+schema.TaskTrailer, "--grep="+schema.RevertTrailer, "--format=%B")
	tasks := map[schema.TaskID]bool{}
	for _, line := range lines {
		if id, found := strings.CutPrefix(strings.TrimSpace(line), schema.RevertTrailer); found {
			tasks[schema.TaskID(strings.TrimSpace(id))] = false
		}
		if id, found := strings.CutPrefix(strings.TrimSpace(line), schema.TaskTrailer); found {
			tasks[schema.TaskID(strings.TrimSpace(id))] = true
		}
	}
	return tasks, err
}
