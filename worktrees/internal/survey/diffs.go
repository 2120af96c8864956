package survey

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// span is the difference between two commits.
type span struct{ from, to repo.Hash }

// change is what a span does to files, apart from change files and attachments.
type change struct {
	span
	// results has, for each path in git's order, the mode and the blob that it is left with.
	// origins has those that it had before.
	paths, origins, results []string
}

// pathsKey is the same for all changes to the same files.
func (c *change) pathsKey() string {
	return string(schema.DigestOf(strings.Join(c.paths, "\x00")))
}

// resultKey is the same for all changes that leave the same files with the same content.
func (c *change) resultKey() string {
	return strings.Join(c.paths, "\x00") + "\x00\x00" + strings.Join(c.results, "\x00")
}

// diffTrees compares each span in one run of git, whose output has each span's end before its difference.
func diffTrees(ctx context.Context, git *repo.Repo, spans []span, options ...string) (string, error) {
	if len(spans) == 0 {
		return "", nil
	}
	var input []byte
	for _, s := range spans {
		input = fmt.Appendf(input, "%s %s\n", s.to, s.from)
	}
	args := slices.Concat(
		[]string{"-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false"},
		[]string{"diff-tree", "--stdin", "--always", "-r", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"},
		options,
		[]string{"--", ":(top,exclude)" + schema.ChangesDir, ":(top,exclude)" + schema.AttachmentsDir},
	)
	// These would change how git reads the paths above, or how much context a patch has.
	env := []string{"GIT_LITERAL_PATHSPECS=0", "GIT_DIFF_OPTS="}
	return git.Run(ctx, repo.Command{Args: args, Stdin: input, Env: env, Unattended: true})
}

// readChanges fills in changes of which only the span is known.
func readChanges(ctx context.Context, git *repo.Repo, changes []*change) error {
	output, err := diffTrees(ctx, git, spansOf(changes), "--raw", "--no-renames", "-z")
	if err != nil {
		return err
	}
	// A file is ":MODE MODE BLOB BLOB STATUS" and then its path.
	fields := strings.Split(output, "\x00")
	at := -1
	for i := 0; i < len(fields)-1; i++ {
		if !strings.HasPrefix(fields[i], ":") {
			at++
			continue
		}
		words := strings.Fields(fields[i])
		i++
		changes[at].paths = append(changes[at].paths, fields[i])
		changes[at].origins = append(changes[at].origins, strings.TrimPrefix(words[0], ":")+words[2])
		changes[at].results = append(changes[at].results, words[1]+words[3])
	}
	return nil
}

func spansOf(changes []*change) []span {
	spans := make([]span, len(changes))
	for i, c := range changes {
		spans[i] = c.span
	}
	return spans
}

// readSizes returns the files and lines of each span, as `git diff --stat` counts them.
func readSizes(ctx context.Context, git *repo.Repo, spans []span) ([]Size, error) {
	output, err := diffTrees(ctx, git, spans, "--numstat", "--find-renames")
	if err != nil {
		return nil, err
	}
	sizes := make([]Size, len(spans))
	at := -1
	for line := range strings.Lines(output) {
		// A file is "ADDED REMOVED PATH" with tabs between. A binary one has dashes, which count as no lines.
		words := strings.SplitN(line, "\t", 3)
		if len(words) < 3 {
			at++
			continue
		}
		added, _ := strconv.Atoi(words[0])
		removed, _ := strconv.Atoi(words[1])
		sizes[at].Files++
		sizes[at].Added += added
		sizes[at].Removed += removed
	}
	return sizes, nil
}

// readPatchIDs returns a digest for each change, which is the same wherever else in its files the base has changed.
// It starts with the change's pathsKey, so that only the commits which touch the same files need to be compared.
//
// `git patch-id` will not do. It ignores white space, and its three lines of context may differ after a clean merge.
// One line cannot, since git takes changes to neighbouring lines for a conflict.
func readPatchIDs(ctx context.Context, git *repo.Repo, changes []*change) (map[span]schema.PatchID, error) {
	output, err := diffTrees(ctx, git, spansOf(changes), "--patch", "--unified=1", "--no-renames", "--full-index")
	if err != nil {
		return nil, err
	}
	ids := make(map[span]schema.PatchID, len(changes))
	for i, patch := range splitPatches(output) {
		ids[changes[i].span] = schema.PatchID(changes[i].pathsKey() + "-" + digestOfPatch(patch))
	}
	return ids, nil
}

// pathsKeyOf returns the pathsKey of the change that a PatchID was made from.
func pathsKeyOf(id schema.PatchID) string {
	key, _, _ := strings.Cut(string(id), "-")
	return key
}

// splitPatches cuts at each line that is only a hash. No line of a patch is, since each has a prefix.
func splitPatches(output string) [][]string {
	var patches [][]string
	for line := range strings.SplitSeq(output, "\n") {
		if schema.CommitID(line).Valid() {
			patches = append(patches, nil)
		} else if last := len(patches) - 1; last >= 0 {
			patches[last] = append(patches[last], line)
		}
	}
	return patches
}

// digestOfPatch leaves out the line numbers, and the hashes of text files.
func digestOfPatch(lines []string) string {
	digest := sha256.New()
	blobs := ""
	for _, line := range lines {
		switch {
		case strings.HasPrefix(line, "index "):
			blobs = line
			continue
		case strings.HasPrefix(line, "Binary files "):
			line = blobs
		case strings.HasPrefix(line, "@@ "):
			_, line, _ = strings.Cut(line, " @@") // what stays is the heading, such as a function's name
		}
		fmt.Fprintln(digest, line)
	}
	return fmt.Sprintf("%.12x", digest.Sum(nil))
}
