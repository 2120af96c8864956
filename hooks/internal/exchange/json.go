package exchange

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const jsonShape = `give one JSON object a line, such as {"title": "Fix the login"}, or an array of them`

// readJSON reads objects and arrays of objects, one after another: JSON Lines, `list --json` and
// `gh issue list --json`.
func (r *reader) readJSON(file source) error {
	// Files that were joined keep their byte order marks.
	text := strings.ReplaceAll(file.text, "\n\ufeff", "\n")
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tasks scope
	line := 1
	counted := 0
	inArray := false
	for {
		rest := strings.TrimLeft(text[decoder.InputOffset():], ", \t\n")
		start := len(text) - len(rest)
		line += strings.Count(text[counted:start], "\n")
		counted = start
		where := fmt.Sprintf("%s: line %d", file.name, line)
		switch {
		case rest == "" && inArray:
			return fmt.Errorf("%s: the closing ] is missing, so the file is cut short; save it again", where)
		case rest == "":
			return r.addScope(tasks)
		case rest[0] == '[' && !inArray, rest[0] == ']' && inArray:
			if _, err := decoder.Token(); err != nil {
				return fmt.Errorf("%s: not JSON (%w); %s", where, err, jsonShape)
			}
			inArray = !inArray
		default:
			t := &task{where: where}
			if inArray {
				t.where += fmt.Sprintf(", task %d", len(tasks)+1) // a compact array is all one line
			}
			if err := r.readObject(t, decoder); err != nil {
				return fmt.Errorf("%s: %w", t.where, err)
			}
			tasks = append(tasks, t)
		}
	}
}

func (r *reader) readObject(t *task, decoder *json.Decoder) error {
	var value any
	if err := decoder.Decode(&value); err != nil {
		return fmt.Errorf("not JSON (%w); %s", err, jsonShape)
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		return errors.New("not an object; " + jsonShape)
	}
	f := newFields(object)
	issue := takeIssue(f)
	if err := r.taskReader.readFields(t, f); err != nil {
		return err
	}
	if t.Title == "" {
		return errors.New(`the task has no "title"; give it one, or with gh add title to the fields after --json`)
	}
	t.identifyIssue(issue)
	return nil
}
