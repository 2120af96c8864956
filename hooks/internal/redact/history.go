// Package redact takes the text of purged tasks out of git's history. It rewrites this clone's refs, and words the
// pushes that would do the same on the remote. It never pushes.
//
// Whatever it writes depends only on the old history. So a teammate who redacts a branch of their own gets commits
// that build on the ones which the first person pushed.
package redact

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// History is all that a clone and its remote hold, or held as far as the reflogs tell.
type History struct {
	repo   *repo.Repo
	home   home.Board
	branch schema.Branch
	remote remoteRefs
	files  listing
}

// listing has the path of each version of a change file.
type listing map[repo.Hash]schema.ChangePath

// Read fetches every branch and tag of the board's remote, and lists the change files. branch is the board branch.
func Read(ctx context.Context, r *repo.Repo, branch schema.Branch) (*History, error) {
	if r.LacksHistory() {
		return nil, errors.New("this clone is shallow, so its history cannot be rewritten; " +
			"run `git fetch --unshallow` first")
	}
	h := &History{repo: r, home: r.Home().Board(), branch: branch}
	upstream, _ := r.Upstream(branch)
	h.remote = fetchAll(ctx, r, upstream)
	var err error
	h.files, err = h.list(ctx, h.remote.tips(), "--all", "--reflog")
	return h, err
}

// Unreached returns why the remote could not be read, or nil.
func (h *History) Unreached() error { return h.remote.failure }

func (h *History) list(ctx context.Context, tips []repo.Hash, options ...string) (listing, error) {
	folder := h.home.ChangesDir()
	args := slices.Concat(options, []string{"--objects", "--full-history", "--", ":(top)" + folder})
	tips = slices.DeleteFunc(slices.Clone(tips), func(tip repo.Hash) bool { return tip == "" })
	if len(tips)+len(options) == 0 {
		return listing{}, nil
	}
	lines, err := repo.RevList(ctx, h.repo, tips, args...)
	files := listing{}
	for _, line := range lines {
		blob, path, _ := strings.Cut(line, " ")
		if strings.HasPrefix(path, folder+"/") && strings.HasSuffix(path, ".yaml") {
			files[repo.Hash(blob)] = schema.ChangePath(path)
		}
	}
	return files, err
}

func (l listing) has(path schema.ChangePath) bool {
	return slices.Contains(slices.Collect(maps.Values(l)), path)
}

// eachFile calls read with each version of each change file.
func (h *History) eachFile(read func(blob repo.Hash, content []byte) error) error {
	for _, blob := range slices.Sorted(maps.Keys(h.files)) {
		content, err := h.repo.BlobOfMany(blob, 4*schema.MaxChangeFileBytes)
		if err != nil {
			return err
		}
		if err := read(blob, content); err != nil {
			return err
		}
	}
	return nil
}

// Find returns a title of each task whose id starts with name, or that once had name in its title.
func (h *History) Find(name string) (map[schema.TaskID]string, error) {
	const shortestID = 4
	typed := strings.ToLower(strings.TrimSpace(name))
	found := map[schema.TaskID]string{}
	err := h.eachFile(func(_ repo.Hash, content []byte) error {
		if !bytes.Contains(bytes.ToLower(content), []byte(typed)) {
			return nil
		}
		for _, e := range schema.ReadableEvents(content) {
			byID := len(typed) >= shortestID && strings.HasPrefix(string(e.Task), typed)
			if byID || strings.Contains(strings.ToLower(e.Title), typed) {
				found[e.Task] = e.Title
			}
		}
		return nil
	})
	return found, err
}
