package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kangentic/schema"
)

// ResolveMany returns a Resolve for a long run of calls about the refs in some folders, such as "refs/heads/".
// It reads the packed refs once, and does not look for a file that the folders lack.
func ResolveMany(ctx context.Context, r *Repo, folders ...string) (func(Ref) (Hash, error), error) {
	if !keepsRefsInFiles(r) {
		refs, err := r.Refs(ctx, folders...)
		return func(ref Ref) (Hash, error) { return refs[ref], nil }, err
	}
	// The loose ones come first, as in git: packing removes them last.
	loose := map[Ref]bool{}
	for _, folder := range folders {
		if err := listFiles(r.CommonDir, folder, func(name string) { loose[Ref(name)] = true }); err != nil {
			return nil, err
		}
	}
	packed, err := readPackedRefs(r)
	if err != nil {
		return nil, err
	}
	return func(ref Ref) (Hash, error) {
		if loose[ref] {
			return readLooseRef(r, ref)
		}
		return packed[ref], nil
	}, nil
}

func keepsRefsInFiles(r *Repo) bool {
	storage := r.config.last("extensions.refstorage")
	return storage == "" || storage == "files"
}

// listFiles calls found with the name of each file below a folder of root. folder and the names have forward slashes.
func listFiles(root, folder string, found func(name string)) error {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			found(folder + entry.Name())
			continue
		}
		if err := listFiles(root, folder+entry.Name()+"/", found); err != nil {
			return err
		}
	}
	return nil
}

func readPackedRefs(r *Repo) (map[Ref]Hash, error) {
	data, err := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	refs := map[Ref]Hash{}
	for line := range strings.SplitSeq(string(data), "\n") {
		hash, name, _ := strings.Cut(line, " ")
		if strings.HasPrefix(name, "refs/") && !strings.HasPrefix(name, "refs/tags/") {
			refs[Ref(name)] = Hash(hash)
		}
	}
	return refs, nil
}

func readLooseRef(r *Repo, ref Ref) (Hash, error) {
	data, _ := os.ReadFile(filepath.Join(r.CommonDir, string(ref))) // Resolve deals with all that is unusual
	hash := strings.TrimSpace(string(data))
	if !schema.CommitID(hash).Valid() {
		return r.Resolve(ref)
	}
	return Hash(hash), nil
}
