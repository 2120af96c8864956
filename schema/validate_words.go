package schema

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"kangentic/schema/internal/jsontree"
)

// violation is one keyword of a schema that one value breaks.
type violation struct {
	keyword string
	rule    *jsontree.Node // the schema that holds the keyword
	value   *jsontree.Node
	subject []string // the named things around the value, such as `column "Testing"`
	key     string   // the way from the last of those to the value
}

func newViolation(source, document *jsontree.Node, failure *jsonschema.ValidationError) violation {
	_, fragment, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#")
	steps := pointerSteps(fragment)
	v := violation{rule: source, value: document}
	for i, step := range steps {
		v.keyword = step
		if i < len(steps)-1 {
			v.rule = stepInto(v.rule, step)
		}
	}
	for _, step := range pointerSteps(failure.InstanceLocation) {
		v.enter(step)
	}
	return v
}

func pointerSteps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		if plain, err := url.PathUnescape(step); err == nil {
			step = plain
		}
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}

// stepInto is Get that also finds a null and an item. It stays put if there is no such step.
func stepInto(node *jsontree.Node, step string) *jsontree.Node {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Items) {
		return node.Items[i]
	}
	for _, member := range slices.Backward(node.Members) {
		if member.Key == step {
			return member.Value
		}
	}
	return node
}

func (v *violation) enter(step string) {
	inList := v.value.Kind == jsontree.Array
	v.value = stepInto(v.value, step)
	noun := strings.TrimSuffix(v.key, "s")
	if strings.HasPrefix(v.key, "automations.") {
		noun = "row"
	}
	index, _ := strconv.Atoi(step)
	name := cmp.Or(v.value.TextOf("name"), v.value.TextOf("label"))
	switch {
	case !inList && v.key == "columns": // a profile's, by id
		v.subject = append(v.subject, named(noun, step))
		v.key = ""
	case !inList:
		v.key = strings.TrimPrefix(v.key+"."+step, ".")
	case !slices.Contains([]string{"column", "row", "shortcut", "profile", "action", "transition"}, noun):
		v.key = fmt.Sprintf("item %d of %s", index+1, v.key)
	case strings.TrimSpace(name) != "":
		v.subject = append(v.subject, named(noun, name))
		v.key = ""
	case noun == "row":
		v.subject = append(v.subject, fmt.Sprintf("row %d of %s", index+1, strings.TrimPrefix(v.key, "automations.")))
		v.key = ""
	default:
		v.subject = append(v.subject, fmt.Sprintf("%s %d", noun, index+1))
		v.key = ""
	}
}

func (v violation) findings() []Finding {
	key := cmp.Or(v.key, "it")
	var findings []Finding
	switch v.keyword {
	case "required":
		for _, wanted := range v.listed() {
			if !v.value.Has(wanted) {
				findings = append(findings, v.findingAt(v.value, "%s has no %s; add one", key, wanted))
			}
		}
	case "additionalProperties":
		var allowed []string
		for _, member := range v.rule.Get("properties").Members {
			allowed = append(allowed, member.Key)
		}
		for _, member := range v.value.Members {
			if !slices.Contains(allowed, member.Key) {
				finding := v.findingAt(member.Value, "%s cannot hold %q; use %s",
					key, member.Key, alternatives(allowed))
				findings = append(findings, finding)
			}
		}
	default:
		findings = append(findings, v.wrongValue(key))
	}
	return findings
}

func (v violation) findingAt(at *jsontree.Node, format string, args ...any) Finding {
	cause := fmt.Sprintf(format, args...)
	if len(v.subject) > 0 {
		cause = strings.Join(v.subject, ", ") + ": " + cause
	}
	return Finding{Severity: SeverityError, File: at.File, Line: at.Line, Cause: cause}
}

func (v violation) wrongValue(key string) Finding {
	severity, advice := v.advice()
	var next Op
	if advice == "" {
		next = OpSchema
		advice = fmt.Sprintf("%s shows what is allowed", next.Action())
	}
	finding := v.findingAt(v.value, "%s is %s; %s", key, describeValue(v.value), advice)
	finding.Severity = severity
	finding.Next = next
	return finding
}

// advice says what to write instead. It is empty for a keyword that has no wording here.
func (v violation) advice() (Severity, string) {
	written := strings.TrimSpace(v.value.Text)
	if v.keyword == "enum" && v.value.Kind == jsontree.String {
		// The readers take these, so only editors and other tools object.
		if written == "" {
			return SeverityWarning, "leave the key out"
		}
		if choice := matchChoice(written, v.listed()); choice != "" {
			return SeverityWarning, fmt.Sprintf("the usual spelling is %q", choice)
		}
	}
	if advice := v.rule.TextOf("errorMessage"); advice != "" {
		return SeverityError, advice
	}
	bound := v.rule.Get(v.keyword)
	switch v.keyword {
	case "enum":
		return SeverityError, "use " + alternatives(v.listed())
	case "type":
		return SeverityError, "write " + alternatives(typesInWords(v.listed()))
	case "minimum":
		return SeverityError, "write at least " + bound.Text
	case "maximum":
		return SeverityError, "write at most " + bound.Text
	case "minItems":
		return SeverityError, "list at least " + bound.Text
	case "maxLength":
		return SeverityError, "keep it to " + bound.Text + " characters"
	}
	return SeverityError, ""
}

// listed returns the strings that the keyword holds.
func (v violation) listed() []string {
	var texts []string
	node := v.rule.Get(v.keyword)
	for _, item := range append([]*jsontree.Node{node}, node.Items...) {
		if item.Kind == jsontree.String {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func typesInWords(types []string) []string {
	inWords := map[string]string{
		"string": "text", "boolean": "true or false", "integer": "a whole number", "number": "a number",
		"array": "a list", "object": "an object",
	}
	var words []string
	for _, name := range types {
		if name != "null" {
			words = append(words, inWords[name])
		}
	}
	return words
}

func describeValue(node *jsontree.Node) string {
	switch node.Kind {
	case jsontree.Null:
		return "null"
	case jsontree.Array:
		return "a list"
	case jsontree.Object:
		return "an object"
	}
	text := fmt.Sprintf("%.60s", node.Text)
	if text != node.Text {
		text += "…"
	}
	if node.Kind == jsontree.String {
		return strconv.Quote(text)
	}
	return text
}
