package repo

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/storer"
)

// packedRefs finds a packed ref by searching the file.
// go-git parses every line for each lookup, which shows with thousands of tags.
type packedRefs struct {
	storer.ReferenceStorer
	gitDir, commonDir string
}

func (p packedRefs) Reference(name plumbing.ReferenceName) (*plumbing.Reference, error) {
	// The loose one comes first, as in git: packing removes it last.
	for _, dir := range []string{p.gitDir, p.commonDir} {
		if _, err := os.Lstat(filepath.Join(dir, string(name))); !errors.Is(err, fs.ErrNotExist) {
			return p.ReferenceStorer.Reference(name)
		}
	}
	packed, err := os.ReadFile(filepath.Join(p.commonDir, "packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	before, _, found := bytes.Cut(packed, []byte(" "+name+"\n"))
	if !found {
		return nil, plumbing.ErrReferenceNotFound
	}
	hash := before[bytes.LastIndexByte(before, '\n')+1:] // a line is "HASH NAME"
	return plumbing.NewReferenceFromStrings(string(name), string(hash)), nil
}
