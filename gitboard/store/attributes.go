package store

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// A rule such as `* text eol=lf` reaches the board's files too. Git then calls an attachment modified in every
// checkout, and the next `git commit -a` changes its bytes. Two sets of attributes prevent that: this clone's
// info/attributes, for all its branches at once, and a committed file, for clones in which kangentic never runs.

const unconverted = "!filter !ident !working-tree-encoding"

const (
	// A change file is text with LF. Calling it so also keeps clean a copy that was checked out with CRLF.
	changeAttributes     = "text=auto eol=lf " + unconverted
	attachmentAttributes = "-text !eol " + unconverted
)

// attributesFile must never change: two clones that add it at once merge cleanly only if they add the same bytes.
const attributesFile = "# Written by kangentic, so that git leaves the bytes of these files alone.\n" +
	"/.gitattributes " + changeAttributes + "\n" +
	"/changes/** " + changeAttributes + "\n" +
	"/attachments/** " + attachmentAttributes + "\n"

const topAttributesFile = ".gitattributes"

// keepBytes sets this clone's attributes, and checks out again the board files that git had converted.
// The caller holds the commit lock.
func (c committer) keepBytes(ctx context.Context) error {
	lines := []string{
		"/" + c.home.AttributesFile() + " " + changeAttributes,
		"/" + c.home.ChangesDir() + "/** " + changeAttributes,
		"/" + c.home.AttachmentsDir() + "/** " + attachmentAttributes,
	}
	if done, err := repo.HasAttributes(c.repo, lines...); done || err != nil {
		return err
	}
	checkouts, err := c.repo.Git(ctx, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return err
	}
	converted := map[string][]string{}
	for _, line := range splitZ(checkouts) {
		checkout, isPath := strings.CutPrefix(line, "worktree ")
		if isPath && exists(filepath.Join(checkout, c.home.TrackedDir())) {
			converted[checkout], _ = c.convertedFiles(ctx, checkout) // a broken worktree must not stop the sharing
		}
	}
	if err := repo.SetAttributes(c.repo, lines...); err != nil {
		return err
	}
	for checkout, names := range converted {
		_ = c.checkOutAgain(ctx, checkout, names) // as above
	}
	return nil
}

// convertedFiles lists the board files of a checkout whose bytes are not the index's, although nobody edited them.
func (c committer) convertedFiles(ctx context.Context, checkout string) ([]string, error) {
	list := func(flag string, folders ...string) ([]string, error) {
		args := append([]string{"ls-files", "-z", flag, "--"}, folders...)
		output, err := c.repo.Run(ctx, repo.Command{Dir: checkout, Args: args})
		return splitZ(output), err
	}
	// An attachment cannot be edited, since its name is the hash of its content.
	edited, err := list("--modified", c.home.ChangesDir())
	if err != nil {
		return nil, err
	}
	entries, err := list("--stage", c.home.ChangesDir(), c.home.AttachmentsDir())
	if err != nil {
		return nil, err
	}
	var converted []string
	for _, entry := range entries {
		description, name, _ := strings.Cut(entry, "\t") // "MODE BLOB STAGE"
		working, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil || slices.Contains(edited, name) {
			continue
		}
		indexed, err := c.repo.Blob(repo.Hash(strings.Fields(description)[1]), schema.MaxAttachmentBytes)
		if err == nil && !bytes.Equal(working, indexed) {
			converted = append(converted, name)
		}
	}
	return converted, nil
}

func (c committer) checkOutAgain(ctx context.Context, checkout string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		// Git would pass over a file whose time and size it knows.
		if err := os.Chtimes(filepath.Join(checkout, name), time.Time{}, time.Unix(1, 0)); err != nil {
			return err
		}
	}
	_, err := c.repo.Run(ctx, repo.Command{
		Dir:   checkout,
		Args:  []string{"checkout-index", "--force", "--index", "-z", "--stdin"},
		Stdin: joinZ(names),
	})
	return err
}

// mends returns the files that a commit on parent needs so that every checkout has the board's exact bytes, and puts
// them in the outbox. paths are the board files that the commit adds.
func (c committer) mends(ctx context.Context, parent repo.Hash, paths []string) ([]string, error) {
	needed, err := c.needsAttributes(parent, paths)
	if !needed || err != nil {
		return nil, err
	}
	if err := private.Write(c.home.OutboxFile(c.home.AttributesFile()), []byte(attributesFile)); err != nil {
		return nil, err
	}
	restored, err := c.restoreAttachments(ctx, parent)
	return append(restored, c.home.AttributesFile()), err
}

// needsAttributes is false where nothing could come to harm, so that such a project has one file less.
func (c committer) needsAttributes(parent repo.Hash, paths []string) (bool, error) {
	has := map[string]bool{}
	for _, name := range []string{c.home.AttributesFile(), topAttributesFile, c.home.ChangesDir()} {
		entry, err := c.repo.Lookup(parent, name)
		if err != nil {
			return false, err
		}
		has[name] = entry.Hash != ""
	}
	if has[c.home.AttributesFile()] || c.checkoutHasOwnAttributes() {
		return false, nil
	}
	if has[topAttributesFile] {
		return len(paths) > 0 || has[c.home.ChangesDir()], nil
	}
	// A teammate's core.autocrlf would convert an attachment.
	return slices.ContainsFunc(paths, func(name string) bool { return path.Dir(name) == c.home.AttachmentsDir() }), nil
}

func (c committer) checkoutHasOwnAttributes() bool {
	if c.repo.Checkout == "" {
		return false
	}
	content, err := os.ReadFile(filepath.Join(c.repo.Checkout, c.home.AttributesFile()))
	return err == nil && string(content) != attributesFile
}

// restoreAttachments finds the first bytes of the attachments that a later commit has converted.
func (c committer) restoreAttachments(ctx context.Context, tip repo.Hash) ([]string, error) {
	folder := c.home.AttachmentsDir()
	if entry, err := c.repo.Lookup(tip, folder); !entry.IsTree() || err != nil {
		return nil, err
	}
	commits, err := c.repo.Git(ctx, "rev-list", string(tip), "--", folder)
	if err != nil {
		return nil, err
	}
	changes, err := c.repo.Run(ctx, repo.Command{
		Args:  []string{"diff-tree", "--stdin", "-r", "--no-commit-id", "--diff-filter=M", "--", folder},
		Stdin: []byte(commits + "\n"),
	})
	if err != nil {
		return nil, err
	}
	var restored []string
	for line := range strings.Lines(changes) {
		fields := strings.Fields(line) // ":MODE MODE BEFORE AFTER M PATH"
		before := repo.Hash(fields[2])
		name := fields[5]
		now, err := c.repo.Lookup(tip, name)
		if err != nil {
			return nil, err
		}
		if !now.IsFile() || now.Hash == before || slices.Contains(restored, name) {
			continue
		}
		content, err := c.repo.Blob(before, schema.MaxAttachmentBytes)
		if err != nil || attachmentPath(c.home, schema.HashContent(content)) != name {
			continue // those were not its first bytes either
		}
		if err := keepAttachment(c.home, content); err != nil {
			return nil, err
		}
		restored = append(restored, name)
	}
	return restored, nil
}
