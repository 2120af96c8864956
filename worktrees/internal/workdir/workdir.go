// Package workdir runs git in one checkout, and asks it about the files there.
package workdir

import (
	"context"
	"slices"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Dir is a folder in which git runs.
type Dir struct {
	Git  *repo.Repo
	Path string
}

// At returns the folder at path.
func At(git *repo.Repo, path string) Dir { return Dir{Git: git, Path: path} }

// Run returns git's output.
func (d Dir) Run(ctx context.Context, args ...string) (string, error) {
	return d.Git.Run(ctx, repo.Command{Dir: d.Path, Args: args})
}

// RunOn hands git a list on its input, in the form of -z.
func (d Dir) RunOn(ctx context.Context, list []string, args ...string) (string, error) {
	return d.Git.Run(ctx, repo.Command{Dir: d.Path, Args: args, Stdin: JoinZ(list)})
}

// Changed lists the uncommitted files. untracked is a mode of git's --untracked-files.
func (d Dir) Changed(ctx context.Context, untracked string) ([]string, error) {
	status, err := d.Run(ctx, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files="+untracked, "--ignore-submodules=untracked")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, line := range SplitZ(status) {
		names = append(names, line[len("XY "):])
	}
	return names, nil
}

// Ignored lists the ignored files. It names a folder that is ignored as a whole with a slash at its end, and leaves
// out what is in it.
func (d Dir) Ignored(ctx context.Context) ([]string, error) {
	status, err := d.Run(ctx, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames",
		"--ignored=matching", "--untracked-files=normal", "--ignore-submodules")
	if err != nil {
		return nil, err
	}
	var ignored []string
	for _, line := range SplitZ(status) {
		if name, ok := strings.CutPrefix(line, "!! "); ok {
			ignored = append(ignored, name)
		}
	}
	return ignored, nil
}

// List runs `git ls-files`, and takes any paths among its arguments as they are.
func (d Dir) List(ctx context.Context, args ...string) ([]string, error) {
	output, err := d.Run(ctx, append([]string{"--literal-pathspecs", "ls-files", "-z"}, args...)...)
	return SplitZ(output), err
}

// SplitIgnored divides names into those that git ignores and the rest.
func (d Dir) SplitIgnored(ctx context.Context, names []string) (ignored, visible []string, err error) {
	ignored, err = d.IgnoredAmong(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(ignored)
	for _, name := range names {
		if _, found := slices.BinarySearch(ignored, name); !found {
			visible = append(visible, name)
		}
	}
	return ignored, visible, nil
}

// IgnoredAmong returns those of the names that git ignores.
func (d Dir) IgnoredAmong(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	// The prefix keeps a leading colon from being read as pathspec magic.
	var asked []string
	for _, name := range names {
		asked = append(asked, "./"+name)
	}
	output, err := d.RunOn(ctx, asked, "check-ignore", "--no-index", "-z", "--stdin")
	if repo.ExitCode(err) == 1 {
		return nil, nil // none is ignored
	}
	if err != nil {
		return nil, err
	}
	ignored := SplitZ(output)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, nil
}

// CurrentBranch returns the branch that a checkout is on. It is empty on a detached HEAD.
func CurrentBranch(checkout string) (schema.Branch, error) {
	r, err := repo.Open(checkout)
	if err != nil {
		return "", err
	}
	defer r.Close()
	return r.CurrentBranch()
}

// SplitZ splits the output of git's -z.
func SplitZ(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}

// JoinZ is the inverse of SplitZ.
func JoinZ(list []string) []byte { return []byte(strings.Join(list, "\x00") + "\x00") }
