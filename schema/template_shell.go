package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Shell returns a POSIX script in which each value arrives intact and inert,
// whether its {{name}} stands bare, in either kind of quotes or in a here-document.
// Values are assigned to shell variables on the first line, and the script
// only ever refers to those, so no value is parsed as code.
func (v Variables) Shell(template string) (string, error) {
	prefix := "kangentic_" + RandomID(8) + "_"
	used := map[Variable]bool{}
	marked := v.expand(WithLF(template), func(name Variable) string {
		used[name] = true
		return prefix + string(name) + markEnd
	})
	if len(used) == 0 {
		return marked, nil
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(marked), "")
	if err != nil {
		return "", fmt.Errorf("the script is not valid shell: %w", err)
	}
	var assignments strings.Builder
	for _, name := range slices.Sorted(maps.Keys(used)) {
		value := strings.NewReplacer("'", `'\''`, "\x00", "").Replace(v[name]) // no shell can hold a NUL
		fmt.Fprintf(&assignments, "%s%s='%s'; ", prefix, name, value)
	}
	script, err := withReferences(marked, prefix, file)
	if err != nil {
		return "", err
	}
	return assignments.String() + script, nil
}

// markEnd closes a mark with a character that is ordinary to the shell and in no variable's name.
const markEnd = "%"

// withReferences replaces each mark by a reference to its variable, quoted for where it stands.
func withReferences(marked, prefix string, file *syntax.File) (string, error) {
	var script strings.Builder
	offset := 0
	for {
		before, rest, found := strings.Cut(marked[offset:], prefix)
		if !found {
			return script.String() + before, nil
		}
		name, _, _ := strings.Cut(rest, markEnd)
		format, problem := quotingAt(file, uint(offset+len(before)))
		if problem != "" {
			return "", fmt.Errorf("{{%s}} cannot be filled in safely %s", name, problem)
		}
		script.WriteString(before + fmt.Sprintf(format, prefix+name))
		offset += len(before) + len(prefix) + len(name) + len(markEnd)
	}
}

// quotingAt lets the innermost construct around an offset decide.
func quotingAt(file *syntax.File, offset uint) (format, problem string) {
	const (
		bare         = `"${%s}"`
		doubleQuoted = `${%s}`
		singleQuoted = `'"${%s}"'`
	)
	holds := func(node syntax.Node) bool { return node.Pos().Offset() <= offset && offset < node.End().Offset() }
	format = bare
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Hdoc != nil && holds(node.Hdoc) {
				format = doubleQuoted
				if node.Word.Lit() == "" || strings.Contains(node.Word.Lit(), `\`) {
					problem = "in a here-document whose end word is quoted; remove those quotes"
				}
			}
		case *syntax.SglQuoted:
			if holds(node) {
				format = singleQuoted
			}
		case *syntax.DblQuoted:
			if holds(node) {
				format = doubleQuoted
			}
		case *syntax.CmdSubst:
			if holds(node) {
				format = bare
			}
		case *syntax.ArithmExp, *syntax.ArithmCmd:
			if holds(node) {
				problem = "in arithmetic, where some shells run what a value holds"
			}
		}
		return true
	})
	return format, problem
}
