// Package githook puts kangentic's hooks where git runs them, beside whatever
// hooks are there, and tells the end of a pull from all else that fires them.
package githook

import (
	"fmt"
	"slices"
	"strings"
)

// Name is one of git's hooks.
type Name string

const (
	postMerge    Name = "post-merge"
	postRewrite  Name = "post-rewrite"
	postCheckout Name = "post-checkout"
	postCommit   Name = "post-commit"
)

// names lists the hooks that can be the last one of a pull.
func names() []Name { return []Name{postMerge, postRewrite, postCheckout, postCommit} }

func (n Name) check() error {
	if !slices.Contains(names(), n) {
		return fmt.Errorf("kangentic has no %q hook; use %s, %s, %s or %s",
			n, postMerge, postRewrite, postCheckout, postCommit)
	}
	return nil
}

// command is written into hooks and looked for in them, so it must never change.
func (n Name) command() string { return "kangentic hooks run " + string(n) }

// call is shell that succeeds whatever becomes of the binary, even under `sh -e`.
func (n Name) call(arguments string) string {
	return fmt.Sprintf("if command -v kangentic >/dev/null; then %s %s || true; fi", n.command(), arguments)
}

// line is what a person adds to a shell script.
func (n Name) line() string { return n.call(`"$@"`) }

// calledIn reports whether a script or a manager's config runs the hook, outside comments.
func (n Name) calledIn(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(line, n.command()) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}
