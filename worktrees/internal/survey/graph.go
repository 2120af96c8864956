package survey

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
)

// commit is a commit that the base lacks.
type commit struct {
	hash    repo.Hash
	parents []repo.Hash
}

// graph is what lies between some commits and the base.
type graph struct {
	// times has the date, in seconds, of each commit that was asked about and is in this clone, and of each fork.
	times map[repo.Hash]int64
	// outside holds the commits that the base lacks.
	outside map[repo.Hash]*commit
}

// readGraph takes any hashes: empty ones, and those of commits that this clone lacks.
func readGraph(ctx context.Context, git *repo.Repo, baseTip repo.Hash, hashes []repo.Hash) (graph, error) {
	g := graph{times: map[repo.Hash]int64{baseTip: 0}, outside: map[repo.Hash]*commit{}}
	delete(g.times, "")
	hashes = slices.DeleteFunc(hashes, func(hash repo.Hash) bool { return hash == "" })
	if !slices.ContainsFunc(hashes, func(hash repo.Hash) bool { return hash != baseTip }) {
		return g, nil
	}
	// With --missing, a partial clone does not ask its remote for what it lacks.
	list, err := revList(ctx, git, hashes, "--no-walk=unsorted", "--timestamp", "--ignore-missing", "--missing=allow-any")
	if err != nil {
		return g, err
	}
	var present []repo.Hash
	for _, line := range list {
		present = append(present, g.add(line, false))
	}
	if len(present) == 0 {
		return g, nil
	}
	if baseTip != "" {
		present = append(present, "^"+baseTip)
	}
	list, err = revList(ctx, git, present, "--timestamp", "--parents", "--boundary")
	for _, line := range list {
		g.add(line, true)
	}
	return g, err
}

// add reads a line of "TIME HASH PARENT…". In a walk, a dash before the hash marks a commit of the base.
func (g graph) add(line string, walked bool) repo.Hash {
	words := strings.Fields(line)
	name, inBase := strings.CutPrefix(words[1], "-")
	hash := repo.Hash(name)
	g.times[hash], _ = strconv.ParseInt(words[0], 10, 64) // git also reads a broken date as 0
	if walked && !inBase {
		g.outside[hash] = &commit{hash: hash, parents: hashesOf(words[2:])}
	}
	return hash
}

func (g graph) has(hash repo.Hash) bool {
	_, found := g.times[hash]
	return found
}

func (g graph) inBase(hash repo.Hash) bool { return g.has(hash) && g.outside[hash] == nil }

// below returns the commits from tip down that the base lacks, and the commits of the base that those build on.
func (g graph) below(tip repo.Hash) (own []*commit, forks []repo.Hash) {
	seen := map[repo.Hash]bool{tip: true}
	for queue := []repo.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		next := g.outside[queue[0]]
		if next == nil {
			forks = append(forks, queue[0])
			continue
		}
		own = append(own, next)
		for _, parent := range next.parents {
			if !seen[parent] {
				seen[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return own, forks
}

// leadsTo reports whether tip is, or builds on, a commit that the base lacks.
func (g graph) leadsTo(earlier, tip repo.Hash) bool {
	own, _ := g.below(tip)
	return slices.ContainsFunc(own, func(c *commit) bool { return c.hash == earlier })
}

// newer picks one of two tips of the same work, either of which may be empty. In doubt it is the first.
func (g graph) newer(a, b repo.Hash) repo.Hash {
	switch {
	case b == "" || a == b:
		return a
	case a == "" || g.leadsTo(a, b):
		return b
	case g.leadsTo(b, a) || g.times[a] > g.times[b]:
		return a
	case g.times[b] > g.times[a] || (g.inBase(a) && !g.inBase(b)):
		return b
	}
	return a
}

// revList hands git the revisions on its input, since there may be thousands.
func revList(ctx context.Context, git *repo.Repo, revisions []repo.Hash, options ...string) ([]string, error) {
	var input []byte
	for _, revision := range revisions {
		input = append(input, revision+"\n"...)
	}
	args := slices.Concat([]string{"rev-list"}, options, []string{"--stdin"})
	output, err := git.Run(ctx, repo.Command{Args: args, Stdin: input, Unattended: true})
	if err != nil || output == "" {
		return nil, err
	}
	return strings.Split(output, "\n"), nil
}

func hashesOf(words []string) []repo.Hash {
	hashes := make([]repo.Hash, len(words))
	for i, word := range words {
		hashes[i] = repo.Hash(word)
	}
	return hashes
}
