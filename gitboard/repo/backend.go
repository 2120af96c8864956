package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ErrTooLarge means that an object is bigger than its reader allows.
var ErrTooLarge = errors.New("too large")

// backend is the few calls that both go-git and the git binary answer. A ref
// that does not exist is an empty answer, not an error.
type backend interface {
	resolve(Ref) (Hash, error)
	symbolicTarget(Ref) (Ref, error)
	read(hash Hash, limit int64) ([]byte, error)
	write(kind plumbing.ObjectType, data []byte) (Hash, error)
	close()
}

// ask puts a call to go-git first. Whatever go-git fails at (packs named
// loose-*, a partial clone's missing blobs, a pack that gc has just replaced)
// goes to git, whose answer is final.
func ask[T any](r *Repo, call func(backend) (T, error)) (T, error) {
	var answer T
	var err error
	for _, b := range r.backends {
		answer, err = call(b)
		if err == nil || errors.Is(err, ErrTooLarge) {
			break
		}
	}
	return answer, err
}

// goGit uses the storage directly, because git.Open rejects extensions that make no difference to reading.
type goGit struct {
	storage *filesystem.Storage
	refs    storer.ReferenceStorer
}

func newGoGit(gitDir, commonDir string) *goGit {
	files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(commonDir))
	storage := filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(8*cache.MiByte), filesystem.Options{
		KeepDescriptors:      true,
		AlternatesFS:         osfs.New(filepath.VolumeName(commonDir) + string(filepath.Separator)),
		LargeObjectThreshold: 8 << 20,
	})
	refs := packedRefs{ReferenceStorer: storage, gitDir: gitDir, commonDir: commonDir}
	return &goGit{storage: storage, refs: refs}
}

func (g *goGit) resolve(ref Ref) (Hash, error) {
	found, err := storer.ResolveReference(g.refs, plumbing.ReferenceName(ref))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if found.Hash().IsZero() {
		return "", fmt.Errorf("ref %s is broken", ref)
	}
	return Hash(found.Hash().String()), nil
}

func (g *goGit) symbolicTarget(ref Ref) (Ref, error) {
	found, err := g.refs.Reference(plumbing.ReferenceName(ref))
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return Ref(found.Target()), nil
}

func (g *goGit) read(hash Hash, limit int64) ([]byte, error) {
	object, err := g.storage.EncodedObject(plumbing.AnyObject, plumbing.NewHash(string(hash)))
	if err != nil {
		return nil, err
	}
	if object.Size() > limit {
		return nil, ErrTooLarge
	}
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	data := make([]byte, object.Size())
	_, err = io.ReadFull(content, data)
	return data, errors.Join(err, content.Close())
}

func (g *goGit) write(kind plumbing.ObjectType, data []byte) (Hash, error) {
	object := &plumbing.MemoryObject{}
	object.SetType(kind)
	_, _ = object.Write(data) // memory takes every write
	hash, err := g.storage.SetEncodedObject(object)
	return Hash(hash.String()), err
}

func (g *goGit) close() {
	_ = g.storage.Close() // the packs were only read
	g.storage.Reindex()
}

// gitBinary keeps one `git cat-file --batch` for all its reads.
type gitBinary struct {
	repo     *Repo
	batch    *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   strings.Builder
}

func (g *gitBinary) resolve(ref Ref) (Hash, error) {
	hash, err := g.repo.Git(context.Background(), "rev-parse", "--quiet", "--verify", "--end-of-options", string(ref))
	if ExitCode(err) == 1 {
		return "", nil
	}
	return Hash(hash), err
}

func (g *gitBinary) symbolicTarget(ref Ref) (Ref, error) {
	target, err := g.repo.Git(context.Background(), "symbolic-ref", "--quiet", "--", string(ref))
	if ExitCode(err) == 1 {
		return "", nil
	}
	return Ref(target), err
}

func (g *gitBinary) start() error {
	cmd := g.repo.command(context.Background(), Command{Args: []string{"cat-file", "--batch"}})
	g.stderr.Reset()
	cmd.Stderr = &g.stderr
	requests, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	g.batch = cmd
	g.requests = requests
	g.answers = bufio.NewReader(answers)
	return nil
}

func (g *gitBinary) read(hash Hash, limit int64) ([]byte, error) {
	if g.batch == nil {
		if err := g.start(); err != nil {
			return nil, err
		}
	}
	fmt.Fprintln(g.requests, hash) // a failure shows in the read below
	header, err := g.answers.ReadString('\n')
	if err != nil {
		g.close()
		return nil, &ExitError{Subcommand: "cat-file", Code: 128, Output: g.stderr.String()}
	}
	// The header is "HASH TYPE SIZE", or "HASH missing".
	lastWord := header[strings.LastIndexByte(header, ' ')+1:]
	size, err := strconv.ParseInt(strings.TrimSpace(lastWord), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("git object %s is missing; run `git fsck`", hash)
	}
	if size > limit {
		_, err := io.CopyN(io.Discard, g.answers, size+1)
		return nil, errors.Join(ErrTooLarge, err)
	}
	data := make([]byte, size+1) // git ends each answer with a newline
	_, err = io.ReadFull(g.answers, data)
	return data[:size], err
}

func (g *gitBinary) write(kind plumbing.ObjectType, data []byte) (Hash, error) {
	hash, err := g.repo.Run(context.Background(), Command{
		Args:  []string{"hash-object", "-w", "--stdin", "-t", kind.String()},
		Stdin: data,
	})
	return Hash(hash), err
}

func (g *gitBinary) close() {
	if g.batch != nil {
		_ = g.requests.Close() // git exits at the end of its input
		_ = g.batch.Wait()
		g.batch = nil
	}
}
