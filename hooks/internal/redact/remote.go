package redact

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
)

// remoteRefs is the branches, tags and notes of the board's remote. It has no name in a repository with no remote.
type remoteRefs struct {
	upstream repo.Upstream
	refs     map[repo.Ref]repo.Hash
	failure  error
}

func (r remoteRefs) name() string { return string(r.upstream.Remote) }

func (r remoteRefs) tips() []repo.Hash { return slices.Collect(maps.Values(r.refs)) }

func (r remoteRefs) boardRef() repo.Ref { return repo.BranchRef(r.upstream.Branch) }

// fetchAll gets the objects of refs that no refspec may map, and so makes no ref that a crash would leave behind.
func fetchAll(ctx context.Context, r *repo.Repo, upstream repo.Upstream) remoteRefs {
	remote := remoteRefs{upstream: upstream}
	if upstream.Remote == "" {
		return remote
	}
	defer r.Close() // so that go-git sees the new packs
	listed, err := r.Git(ctx, "ls-remote", "--refs", "--", remote.name(), "refs/heads/*", "refs/tags/*", string(notes.Ref))
	if err != nil {
		remote.failure = err
		return remote
	}
	refs := map[repo.Ref]repo.Hash{}
	var wanted []byte
	for line := range strings.Lines(listed) {
		tip, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs[repo.Ref(ref)] = repo.Hash(tip)
		wanted = append(wanted, "+"+ref+"\n"...)
	}
	if len(refs) > 0 {
		_, remote.failure = r.Run(ctx, repo.Command{Stdin: wanted, Args: []string{
			"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
			"--recurse-submodules=no", "--stdin", "--", remote.name(),
		}})
	}
	if remote.failure == nil {
		remote.refs = refs
	}
	return remote
}

// push returns the command that makes one move on the remote. Its leases make it fail if anyone has pushed since.
func (r remoteRefs) push(move Move) string {
	lease := "--force-with-lease=" + string(move.Ref) + ":" + string(move.From)
	if move.Renamed == "" {
		return shellLine("git", "push", lease, r.name(), string(move.To)+":"+string(move.Ref))
	}
	mustBeNew := "--force-with-lease=" + string(move.Renamed) + ":"
	return shellLine("git", "push", "--atomic", lease, mustBeNew, r.name(),
		string(move.To)+":"+string(move.Renamed), ":"+string(move.Ref))
}

// Cleanup returns the commands that make git forget the old commits in this clone.
func (h *History) Cleanup() []string {
	// As settings, these limits spare the stashes, which `git reflog expire --all` would drop.
	forget := shellLine("git", "-c", "gc.reflogExpire=now", "-c", "gc.reflogExpireUnreachable=now", "gc", "--prune=now")
	if h.remote.name() == "" {
		return []string{forget}
	}
	return []string{shellLine("git", "fetch", "--prune", h.remote.name()), forget}
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

// shellLine quotes what a shell would act on, since anyone can name a branch.
func shellLine(words ...string) string {
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
