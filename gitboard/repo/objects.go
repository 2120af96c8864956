package repo

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// Trees and commits are decoded here, not by go-git's object package, whose hashes are SHA-1 only.

const (
	treeMode = "40000"
	fileMode = "100644"
)

// Entry is a name in a tree. The zero Entry means "not there".
type Entry struct {
	Hash Hash
	mode string
}

// IsTree reports whether the entry is a folder.
func (e Entry) IsTree() bool { return e.mode == treeMode }

// IsFile reports whether the entry is a regular file: not a folder, a link or a submodule.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.mode, "100") }

// Commit is the part of a commit that kangentic needs.
type Commit struct {
	Tree    Hash
	Parents []Hash
	time    int64
}

// Blob returns a file's content, or ErrTooLarge if it is longer than limit.
func (r *Repo) Blob(hash Hash, limit int64) ([]byte, error) {
	return ask(r, func(b backend) ([]byte, error) { return b.read(hash, limit) })
}

// BlobOfMany is Blob for a long run of calls. It asks git, which takes a process to start but resolves deltas
// several times faster.
func (r *Repo) BlobOfMany(hash Hash, limit int64) ([]byte, error) {
	git := r.backends[len(r.backends)-1]
	return git.read(hash, limit)
}

// Commit reads a commit.
func (r *Repo) Commit(hash Hash) (Commit, error) {
	var commit Commit
	data, err := r.Blob(hash, math.MaxInt32)
	if err != nil {
		return commit, err
	}
	header, _, _ := bytes.Cut(data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "tree":
			commit.Tree = Hash(value)
		case "parent":
			commit.Parents = append(commit.Parents, Hash(value))
		case "committer":
			commit.time = timeOf(value)
		}
	}
	if commit.Tree == "" {
		return commit, fmt.Errorf("git object %s is not a commit", hash)
	}
	return commit, nil
}

// timeOf reads the seconds in "Name <email> SECONDS ZONE".
func timeOf(signature string) int64 {
	date := signature[strings.LastIndexByte(signature, '>')+1:]
	seconds, _, _ := strings.Cut(strings.TrimSpace(date), " ")
	number, _ := strconv.ParseInt(seconds, 10, 64) // git also reads a broken date as 0
	return number
}

// Tree reads one level of a tree. The empty Hash is the empty tree.
func (r *Repo) Tree(hash Hash) (map[string]Entry, error) {
	entries := map[string]Entry{}
	if hash == "" {
		return entries, nil
	}
	data, err := r.Blob(hash, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	// Each entry is "MODE NAME", a zero byte, and the hash in binary.
	hashSize := len(hash) / 2
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		if len(rest) < hashSize {
			return nil, fmt.Errorf("git object %s is not a tree", hash)
		}
		mode, name, _ := strings.Cut(string(header), " ")
		entries[name] = Entry{Hash: Hash(hex.EncodeToString(rest[:hashSize])), mode: strings.TrimLeft(mode, "0")}
		data = rest[hashSize:]
	}
	return entries, nil
}

// Lookup finds a slash-separated path in a commit. It returns the zero Entry
// if the path is not there, or if commit is empty.
func (r *Repo) Lookup(commit Hash, path string) (Entry, error) {
	if commit == "" {
		return Entry{}, nil
	}
	c, err := r.Commit(commit)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Hash: c.Tree, mode: treeMode}
	for name := range strings.SplitSeq(path, "/") {
		if !entry.IsTree() {
			return Entry{}, nil
		}
		entries, err := r.Tree(entry.Hash)
		if err != nil {
			return Entry{}, err
		}
		entry = entries[name]
	}
	return entry, nil
}

// ReadFile returns the file at path in a commit, or nil if there is none.
func (r *Repo) ReadFile(commit Hash, path string, limit int64) ([]byte, error) {
	entry, err := r.Lookup(commit, path)
	if err != nil || !entry.IsFile() {
		return nil, err
	}
	return r.Blob(entry.Hash, limit)
}

// DiffTrees returns the regular files that differ between two trees, each with
// its content in the second: an empty Hash for one that is gone. Folders that
// are the same in both are not opened.
func (r *Repo) DiffTrees(before, after Hash) (map[string]Hash, error) {
	changed := map[string]Hash{}
	return changed, r.diffTrees(before, after, "", changed)
}

func (r *Repo) diffTrees(before, after Hash, prefix string, changed map[string]Hash) error {
	if before == after {
		return nil
	}
	was, err := r.Tree(before)
	if err != nil {
		return err
	}
	is, err := r.Tree(after)
	if err != nil {
		return err
	}
	for name := range was {
		if _, kept := is[name]; !kept {
			is[name] = Entry{}
		}
	}
	for name, entry := range is {
		old := was[name]
		if entry.fileHash() != old.fileHash() {
			changed[prefix+name] = entry.fileHash()
		}
		if err := r.diffTrees(old.treeHash(), entry.treeHash(), prefix+name+"/", changed); err != nil {
			return err
		}
	}
	return nil
}

// fileHash is empty for anything but a regular file.
func (e Entry) fileHash() Hash {
	if e.IsFile() {
		return e.Hash
	}
	return ""
}

// treeHash is empty for anything but a folder.
func (e Entry) treeHash() Hash {
	if e.IsTree() {
		return e.Hash
	}
	return ""
}

func (r *Repo) write(kind plumbing.ObjectType, data []byte) (Hash, error) {
	return ask(r, func(b backend) (Hash, error) { return b.write(kind, data) })
}

// WriteBlob stores data exactly as it is: no filter and no change of line endings.
func (r *Repo) WriteBlob(data []byte) (Hash, error) { return r.write(plumbing.BlobObject, data) }

// WriteTree stores a copy of base with the given slash-separated paths set to
// blobs, or removed where the Hash is empty. A folder goes with its last file.
func (r *Repo) WriteTree(base Hash, files map[string]Hash) (Hash, error) {
	entries, err := r.editTree(base, files)
	if err != nil {
		return "", err
	}
	return r.write(plumbing.TreeObject, encodeTree(entries))
}

func (r *Repo) editTree(base Hash, files map[string]Hash) (map[string]Entry, error) {
	entries, err := r.Tree(base)
	if err != nil {
		return nil, err
	}
	folders := map[string]map[string]Hash{}
	for path, blob := range files {
		name, rest, nested := strings.Cut(path, "/")
		switch {
		case nested && folders[name] == nil:
			folders[name] = map[string]Hash{rest: blob}
		case nested:
			folders[name][rest] = blob
		case blob == "":
			delete(entries, name)
		default:
			entries[name] = Entry{Hash: blob, mode: fileMode}
		}
	}
	for name, inside := range folders {
		old := entries[name]
		edited, err := r.editTree(old.treeHash(), inside)
		if err != nil {
			return nil, err
		}
		if len(edited) > 0 {
			tree, err := r.write(plumbing.TreeObject, encodeTree(edited))
			if err != nil {
				return nil, err
			}
			entries[name] = Entry{Hash: tree, mode: treeMode}
		} else if old.IsTree() {
			delete(entries, name)
		}
	}
	return entries, nil
}

func encodeTree(entries map[string]Entry) []byte {
	// Git sorts a folder as if its name ended in a slash.
	sortName := func(name string) string {
		if entries[name].IsTree() {
			return name + "/"
		}
		return name
	}
	names := slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Compare(sortName(a), sortName(b))
	})
	var data []byte
	for _, name := range names {
		data = fmt.Appendf(data, "%s %s\x00", entries[name].mode, name)
		data, _ = hex.AppendDecode(data, []byte(entries[name].Hash)) // every Hash is hexadecimal
	}
	return data
}

// WriteCommit stores a commit by author ("Name <email>"). It moves no ref.
func (r *Repo) WriteCommit(commit Commit, author, message string) (Hash, error) {
	data := fmt.Appendf(nil, "tree %s\n", commit.Tree)
	for _, parent := range commit.Parents {
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	now := time.Now()
	signature := fmt.Sprintf("%s %d %s", author, now.Unix(), now.Format("-0700"))
	data = fmt.Appendf(data, "author %s\ncommitter %s\n\n%s\n", signature, signature, strings.TrimSpace(message))
	return r.write(plumbing.CommitObject, data)
}

// WriteSignedCommit is WriteCommit by git, which signs it as the person has set up.
func (r *Repo) WriteSignedCommit(ctx context.Context, commit Commit, message string) (Hash, error) {
	args := []string{"commit-tree", "--gpg-sign", string(commit.Tree)}
	for _, parent := range commit.Parents {
		args = append(args, "-p", string(parent))
	}
	hash, err := r.Run(ctx, Command{Args: args, Stdin: []byte(message + "\n")})
	return Hash(hash), err
}
