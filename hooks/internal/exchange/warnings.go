package exchange

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/schema"
)

// warnings collects what an import left out or guessed. A warning that holds for a thousand tasks takes one line.
type warnings map[string]*warning

type warning struct {
	notice   schema.Notice
	examples []string
}

func (w warnings) add(text, example string) {
	w.addNotice(schema.AboutExchange.Warnf("%s", text), example)
}

// addNotice is add for a warning that names an action.
func (w warnings) addNotice(notice schema.Notice, example string) {
	if w[notice.Text] == nil {
		w[notice.Text] = &warning{notice: notice}
	}
	w[notice.Text].examples = append(w[notice.Text].examples, example)
}

// notices returns each warning once, with its first few examples.
func (w warnings) notices() []schema.Notice {
	const mostExamples = 3
	var notices []schema.Notice
	for _, text := range slices.Sorted(maps.Keys(w)) {
		notice := w[text].notice
		examples := w[text].examples
		notice.Text += ": " + strings.Join(examples[:min(len(examples), mostExamples)], "; ")
		if len(examples) > mostExamples {
			notice.Text += fmt.Sprintf("; and %d more", len(examples)-mostExamples)
		}
		notices = append(notices, notice)
	}
	return notices
}
