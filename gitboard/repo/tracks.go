package repo

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Tracks reports whether this checkout's index holds a path.
func (r *Repo) Tracks(path string) (bool, error) { return r.Knows(path) }

// Knows reports whether this checkout's index holds a path, or git has stored a file with one of the contents.
func (r *Repo) Knows(path string, contents ...[]byte) (bool, error) {
	names := ":" + path + "\n"
	for _, content := range contents {
		names += string(r.blobHash(content)) + "\n"
	}
	// A partial clone would otherwise ask its remote for each one that it lacks.
	kinds, err := r.Run(context.Background(), Command{
		Args:  []string{"-c", "protocol.allow=never", "cat-file", "--batch-check=%(objecttype)"},
		Stdin: []byte(names),
		Env:   []string{"GIT_NO_LAZY_FETCH=1"},
	})
	if ExitCode(err) != 0 && len(contents) > 0 {
		return r.Knows(path) // an older git ends there, and does not say "missing"
	}
	return slices.Contains(strings.Split(kinds, "\n"), "blob"), err
}

// blobHash is the name that git would give a file's content.
func (r *Repo) blobHash(content []byte) Hash {
	hash := sha1.New()
	if r.config.last("extensions.objectformat") == "sha256" {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(content), content)
	return Hash(hex.EncodeToString(hash.Sum(nil)))
}
