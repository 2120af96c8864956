package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// DefinitionsDir holds a file for each Definition.
const DefinitionsDir = ".gitboard/agents"

// DefinitionName names a Definition and its file.
type DefinitionName string

// Valid reports whether the name is safe in a path.
func (n DefinitionName) Valid() bool {
	return isAgentName(AgentName(n)) && n[0] != '.' && len(n) <= 200
}

// Path is the file's place in a checkout.
func (n DefinitionName) Path() string { return DefinitionsDir + "/" + string(n) + ".md" }

// Access limits the tools of a run's agent, whatever its permission mode. The empty Access sets no limit.
type Access string

// These are the values of a definition's permission_profile.
const (
	AccessRead Access = "readonly"
	AccessTest Access = "readonly+test"
	AccessFull Access = "full"
)

// Accesses lists the permission profiles, from the narrowest.
func Accesses() []Access { return []Access{AccessRead, AccessTest, AccessFull} }

// Limited reports whether an adapter has anything to enforce.
func (a Access) Limited() bool { return a != "" && a != AccessFull }

// AutoModel as a definition's model leaves the choice to each person's config, by role.
const AutoModel = "auto"

// Definition says who works in a column: an agent's instructions, or a script.
type Definition struct {
	Name   DefinitionName
	Role   string
	Model  string
	Access Access
	Body   string
	// BodyLine is the line of the file where Body starts.
	BodyLine int
}

// ReadDefinition reads a definition's file: front matter, then the body.
func ReadDefinition(name DefinitionName, file []byte) (Definition, error) {
	definition, err := readDefinition(name, file)
	if err != nil {
		return Definition{}, fmt.Errorf("%s: %w", name.Path(), err)
	}
	return definition, nil
}

func readDefinition(name DefinitionName, file []byte) (Definition, error) {
	data, err := io.ReadAll(TextReader(bytes.NewReader(file)))
	switch {
	case len(file) > MaxTextBytes:
		return Definition{}, errors.New("it is over the limit of 1 MiB")
	case err != nil || !utf8.Valid(data) || bytes.ContainsRune(data, 0):
		return Definition{}, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	lines := strings.Split(WithLF(string(data)), "\n")
	opening, closing, found := findFrontMatter(lines)
	if !found {
		return Definition{}, errors.New(
			"it must start with name, role, model and permission_profile between two lines of ---")
	}
	// The blank lines keep the numbers in YAML's errors true.
	frontMatter := strings.Repeat("\n", opening+1) + strings.Join(lines[opening+1:closing], "\n")
	keys, err := readFrontMatter(frontMatter)
	if err != nil {
		return Definition{}, err
	}
	definition := Definition{
		Name:     name,
		Role:     keys["role"],
		Model:    cmp.Or(keys["model"], AutoModel),
		Access:   matchChoice(keys["permission_profile"], Accesses()),
		Body:     strings.TrimRight(strings.Join(lines[closing+1:], "\n"), " \t\n"),
		BodyLine: closing + 2, // the next line, counting from 1
	}
	if strings.EqualFold(definition.Model, AutoModel) {
		definition.Model = AutoModel
	}
	switch {
	case keys["name"] != "" && !strings.EqualFold(keys["name"], string(name)):
		return Definition{}, fmt.Errorf("its name is %q; make that and the file's name the same", keys["name"])
	case definition.Access == "":
		return Definition{}, fmt.Errorf("permission_profile is %q; it must be %s",
			keys["permission_profile"], alternatives(Accesses()))
	case strings.TrimSpace(definition.Body) == "":
		return Definition{}, errors.New("it has no body; write the instructions or the script below the second ---")
	}
	return definition, nil
}

// findFrontMatter returns the indexes of the two lines of ---. Only blank lines may come before the first.
func findFrontMatter(lines []string) (opening, closing int, found bool) {
	var marks []int
	for i, line := range lines {
		line = strings.TrimRight(line, " \t")
		if line == "---" {
			marks = append(marks, i)
		} else if line != "" && marks == nil {
			break
		}
	}
	if len(marks) < 2 {
		return 0, 0, false
	}
	return marks[0], marks[1], true
}

// readFrontMatter refuses a key that it does not know, since that may be a limit which would not be enforced.
func readFrontMatter(text string) (map[string]string, error) {
	var written map[string]string
	if err := yaml.Unmarshal([]byte(text), &written); err != nil {
		return nil, fmt.Errorf("write each line of its front matter as `key: value`, once (%s)",
			singleSpaced(err.Error()))
	}
	known := []string{"name", "role", "model", "permission_profile", "description"}
	keys := map[string]string{}
	for key, value := range written {
		name := matchChoice(key, known)
		if _, repeated := keys[name]; name == "" || repeated {
			return nil, fmt.Errorf("%q is unknown or repeated; the keys are %s", key, strings.Join(known, ", "))
		}
		keys[name] = strings.TrimSpace(value)
	}
	return keys, nil
}
