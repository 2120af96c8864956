// Package local keeps the small files that belong to one clone or one user, and never travel through git: pending
// work, locks, requests, ports and the like. Each has a type of its own, and none of them reads the board.
package local

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"kangentic/gitboard/home"
	"kangentic/gitboard/repo"
	"kangentic/schema"
	"kangentic/worktrees"
)

// Clone says where a command runs.
type Clone struct {
	// ID is the name that this clone's events carry.
	ID schema.CloneID
	// Path is the main checkout, or the git folder of a bare repository.
	Path string
	// Home is where the board's state lies.
	Home home.Board
	// Owner is the task whose worktree the command runs in, if it runs in one.
	Owner schema.TaskID
}

// CloneOf describes the clone that a checkout belongs to.
func CloneOf(r *repo.Repo, id schema.CloneID, owner schema.TaskID) Clone {
	return Clone{ID: id, Path: projectPath(r), Home: r.Home().Board(), Owner: owner}
}

// Name is that of the project's folder.
func (c Clone) Name() string { return projectName(c.Path) }

func projectPath(r *repo.Repo) string { return cmp.Or(r.MainCheckout, r.CommonDir) }

func projectName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".git") }

// LayoutCheckout is the checkout whose kangentic.json counts. A task's copy does not: an agent can edit it.
func LayoutCheckout(r *repo.Repo) (*repo.Repo, error) {
	if worktrees.Owner(r) == "" {
		return r, nil
	}
	return repo.Open(r.CommonDir)
}

// Identity returns the person whom git names as the author.
type Identity func() (schema.Person, error)

// IdentityOf asks git once, when it is first called.
func IdentityOf(ctx context.Context, r *repo.Repo) Identity {
	return sync.OnceValues(func() (schema.Person, error) {
		person, err := r.Identity(context.WithoutCancel(ctx))
		return schema.Person(person), err
	})
}

// Prefetch asks in the background, since that may take a git process. The caller that needs the answer gets any error.
func (identity Identity) Prefetch() {
	go func() { _, _ = identity() }()
}

// removeIfThere takes a file that is already gone for removed.
func removeIfThere(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
