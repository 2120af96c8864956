package layoutedit

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kangentic/schema"
)

// makeTarget matches a rule for test or check, and not an assignment to a variable of that name.
var makeTarget = regexp.MustCompile(`(?m)^(?:[\w./-]+[ \t]+)*?(test|check)(?:[ \t]+[\w./-]+)*[ \t]*::?(?:[^=:]|$)`)

// project is the root folder of a checkout.
type project string

// testCheck returns a check that runs the project's tests, or nil if its files name no way to. It runs nothing.
// A Makefile's rule comes first, since that is the project's own word on how it is tested.
func testCheck(checkout string) *schema.Check {
	if checkout == "" {
		return nil
	}
	p := project(checkout)
	for _, command := range []string{p.makeTests(), p.goTests(), p.cargoTests(), p.npmTests(), p.pythonTests()} {
		if command != "" {
			return &schema.Check{Name: "tests", Command: command}
		}
	}
	return nil
}

func (p project) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(string(p), name))
		return err == nil
	})
}

// read returns nothing for a file that is missing or cannot be read, since there is then nothing to propose.
func (p project) read(name string) []byte {
	path := filepath.Join(string(p), name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(path)
	return bytes.TrimPrefix(content, []byte("\ufeff"))
}

func (p project) makeTests() string {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} { // the order in which make looks
		if !p.hasAny(name) {
			continue
		}
		command := ""
		for _, rule := range makeTarget.FindAllSubmatch(p.read(name), -1) {
			if command != "make test" {
				command = "make " + string(rule[1])
			}
		}
		return command
	}
	return ""
}

func (p project) goTests() string {
	if p.hasAny("go.mod") {
		return "go test ./..."
	}
	return ""
}

func (p project) cargoTests() string {
	switch {
	case bytes.Contains(p.read("Cargo.toml"), []byte("[workspace]")):
		return "cargo test --workspace"
	case p.hasAny("Cargo.toml"):
		return "cargo test"
	}
	return ""
}

func (p project) npmTests() string {
	var manifest struct {
		Scripts struct{ Test string }
	}
	_ = json.Unmarshal(p.read("package.json"), &manifest) // a broken file has no script
	script := manifest.Scripts.Test
	switch {
	case strings.TrimSpace(script) == "", strings.Contains(script, "no test specified"): // what `npm init` writes
		return ""
	case p.hasAny("pnpm-lock.yaml"):
		return "pnpm test"
	case p.hasAny("yarn.lock"):
		return "yarn test"
	case p.hasAny("bun.lock", "bun.lockb"):
		return "bun run test"
	}
	return "npm test"
}

func (p project) pythonTests() string {
	settings := []string{"pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements.txt", "requirements-dev.txt"}
	namesPytest := func(name string) bool { return bytes.Contains(p.read(name), []byte("pytest")) }
	usesPytest := p.hasAny("pytest.ini", "conftest.py", "tests/conftest.py") || slices.ContainsFunc(settings, namesPytest)
	python := "python3"
	if p.hasAny("uv.lock") {
		python = "uv run python"
	} else if p.hasAny("poetry.lock") {
		python = "poetry run python"
	}
	switch {
	case usesPytest:
		return python + " -m pytest"
	case !p.hasAny(settings...):
		return ""
	case p.hasAny("manage.py"):
		return python + " manage.py test"
	case p.testsUse("unittest") && !p.hasAny("tests/__init__.py"):
		return python + " -m unittest discover -s tests"
	case p.testsUse("unittest"):
		return python + " -m unittest"
	}
	// pytest also runs unittest's tests, and unlike older unittest it fails when it finds none.
	return python + " -m pytest"
}

// testsUse reports whether the folder tests has Python tests, which all name a module.
func (p project) testsUse(module string) bool {
	entries, _ := os.ReadDir(filepath.Join(string(p), "tests"))
	found := false
	for _, entry := range entries {
		if isTest, _ := filepath.Match("test*.py", entry.Name()); !isTest {
			continue
		}
		if !bytes.Contains(p.read(filepath.Join("tests", entry.Name())), []byte(module)) {
			return false
		}
		found = true
	}
	return found
}
