package why

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

type commit struct {
	hash               repo.Hash
	parents            []string
	author, committer  schema.Person
	written, committed time.Time
	message            string
}

func (c *commit) subject() string {
	subject, _, _ := strings.Cut(c.message, "\n")
	return subject
}

// isCopyOf goes by what a rebase keeps.
func (c *commit) isCopyOf(original commit) bool {
	return c.author == original.author && c.written.Equal(original.written) && c.subject() == original.subject()
}

// named returns the task that the last line with a trailer names. A forge's squash keeps the earlier messages above it.
func (c *commit) named(trailer string) (schema.TaskID, bool) {
	for _, line := range slices.Backward(strings.Split(c.message, "\n")) {
		id, found := strings.CutPrefix(strings.TrimSpace(line), trailer)
		if found && schema.TaskID(id).Valid() {
			return schema.TaskID(id), true
		}
	}
	return "", false
}

func (s *Service) commit(ctx context.Context, hash repo.Hash) (commit, error) {
	commits, err := s.log(ctx, "--max-count=1", string(hash))
	if err != nil {
		return commit{}, err
	}
	if len(commits) == 0 {
		return commit{}, fmt.Errorf("git cannot show commit %s", hash)
	}
	return commits[0], nil
}

func (s *Service) log(ctx context.Context, args ...string) ([]commit, error) {
	const format, fields = "--format=%H%n%P%n%an <%ae>%n%at%n%cn <%ce>%n%ct%n%B", 7
	options := []string{"log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", format}
	output, err := s.Repo.Git(ctx, slices.Concat(options, args, []string{"--"})...)
	var commits []commit
	for record := range strings.SplitSeq(output, "\x00") {
		field := strings.SplitN(record, "\n", fields)
		if len(field) < fields {
			continue
		}
		commits = append(commits, commit{
			hash:      repo.Hash(field[0]),
			parents:   strings.Fields(field[1]),
			author:    schema.Person(field[2]),
			written:   timeOf(field[3]),
			committer: schema.Person(field[4]),
			committed: timeOf(field[5]),
			message:   field[6],
		})
	}
	return commits, err
}

func timeOf(seconds string) time.Time {
	number, _ := strconv.ParseInt(seconds, 10, 64) // git also reads a broken date as 0
	return time.Unix(number, 0).UTC()
}

// descent is a commit and all that build on it, up to some top.
type descent struct {
	// rank numbers them from the commit itself, parents before children.
	rank map[repo.Hash]int
	// merges lists, in that order, those that brought the commit in from the side.
	merges []merge
}

type merge struct{ hash, side repo.Hash }

func (d descent) has(hash repo.Hash) bool {
	_, found := d.rank[hash]
	return found
}

func (s *Service) descentOf(ctx context.Context, from, top repo.Hash) (descent, error) {
	d := descent{rank: map[repo.Hash]int{from: 0}}
	output, err := s.Repo.Git(ctx, "rev-list", "--ancestry-path", "--parents", "--topo-order", "--reverse",
		string(from)+".."+string(top), "--")
	for line := range strings.Lines(output) {
		hashes := strings.Fields(line)
		hash := repo.Hash(hashes[0])
		d.rank[hash] = len(d.rank)
		if len(hashes) > 2 && !d.has(repo.Hash(hashes[1])) {
			d.merges = append(d.merges, merge{hash: hash, side: repo.Hash(hashes[2])})
		}
	}
	return d, err
}
