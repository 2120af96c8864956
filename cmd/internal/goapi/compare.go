package goapi

import (
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Report says how an API differs from a released one.
type Report struct {
	// Broken has a message for each promise that the API does not keep.
	Broken []string
	// Added is what the API promises besides, with the labels of the released description.
	// It is nil if anything is broken.
	Added Description
}

// Compare checks the API against a description. Against an empty one, the report's Added describes the whole API.
func (a *API) Compare(released Description) Report {
	c := &comparison{
		api:      a,
		released: released,
		unmet:    maps.Clone(released),
		typeOf:   map[string]*types.TypeName{},
		labelOf:  map[*types.TypeName]string{},
	}
	c.walk(c.check)
	c.reportUnmet()
	if len(c.broken) > 0 {
		slices.Sort(c.broken)
		return Report{Broken: c.broken}
	}

	added := Description{}
	c.walk(func(p promise) {
		if _, listed := released[p.key]; !listed {
			added[p.key] = fill(p, c.label)
		}
	})
	return Report{Added: added}
}

// comparison pairs each label of the released description with the type that stands in its place. The pairing is one
// to one: a program breaks if a type is split in two, and its type switch breaks if two types become one.
type comparison struct {
	api      *API
	released Description
	unmet    Description // the released entries whose keys have not come up yet
	typeOf   map[string]*types.TypeName
	labelOf  map[*types.TypeName]string
	labels   []string // in the order in which they were paired
	broken   []string
}

// walk visits the promises of the packages, then those of each paired type, including the types that visit pairs.
func (c *comparison) walk(visit func(promise)) {
	for _, p := range c.api.packagePromises() {
		visit(p)
	}
	for next := 0; next < len(c.labels); next++ {
		label := c.labels[next]
		for _, p := range c.api.typePromises(c.typeOf[label]) {
			p.key = label + p.key
			visit(p)
		}
	}
}

func (c *comparison) check(p promise) {
	was, listed := c.released[p.key]
	if !listed {
		return
	}
	delete(c.unmet, p.key)
	if !c.keeps(p, was) {
		c.broken = append(c.broken, fmt.Sprintf("%s changed\n\twas %s\n\tis  %s", p.key, was, fill(p, c.display)))
	}
}

// satisfies has, for a kind of member, the weaker kind whose every use it allows too.
var satisfies = map[string]string{valueMethod: pointerMethod, directField: promotedField}

var leadingLabel = regexp.MustCompile(`^@[\w/-]+\.\w+`)

// keeps reports whether a promise says what the released text says. It pairs the types that it meets.
func (c *comparison) keeps(p promise, was string) bool {
	text := p.text
	for stronger, weaker := range satisfies {
		if strings.HasPrefix(text, stronger) && strings.HasPrefix(was, weaker) {
			text = weaker + strings.TrimPrefix(text, stronger)
		}
	}
	labels, matches := labelsInHoles(text, was)
	if !matches {
		return false
	}
	for i, label := range labels {
		if !c.pair(label, p.types[i]) {
			return false
		}
	}
	return true
}

// labelsInHoles returns the labels that filled has where text has holes, and whether the two are otherwise equal.
func labelsInHoles(text, filled string) ([]string, bool) {
	var labels []string
	for {
		before, after, hasHole := strings.Cut(text, hole)
		if !hasHole {
			return labels, text == filled
		}
		rest, matches := strings.CutPrefix(filled, before)
		label := leadingLabel.FindString(rest)
		if !matches || label == "" {
			return nil, false
		}
		labels = append(labels, label)
		text = after
		filled = rest[len(label):]
	}
}

// pair makes a label stand for a type. It fails if either is paired with another.
func (c *comparison) pair(label string, t *types.TypeName) bool {
	if c.typeOf[label] != nil || c.labelOf[t] != "" {
		return c.typeOf[label] == t
	}
	c.typeOf[label] = t
	c.labelOf[t] = label
	c.labels = append(c.labels, label)
	return true
}

// reportUnmet reports the entries that are gone. After a break, it leaves out those of the types that were not found,
// which would bury the cause.
func (c *comparison) reportUnmet() {
	var ofLostTypes []string
	for key, was := range c.unmet {
		message := fmt.Sprintf("%s is gone\n\twas %s", key, was)
		if label := leadingLabel.FindString(key); label != "" && c.typeOf[label] == nil {
			ofLostTypes = append(ofLostTypes, message)
		} else {
			c.broken = append(c.broken, message)
		}
	}
	if len(c.broken) == 0 {
		c.broken = ofLostTypes
	}
}

// label returns a type's label, and gives a new type one that is not taken.
func (c *comparison) label(t *types.TypeName) string {
	if label, paired := c.labelOf[t]; paired {
		return label
	}
	label := "@" + c.api.nameOf(t)
	for !c.pair(label, t) {
		label += "_"
	}
	return label
}

// display names a type in a message: by its label, or else by where it is declared.
func (c *comparison) display(t *types.TypeName) string {
	if label, paired := c.labelOf[t]; paired {
		return label
	}
	return c.api.nameOf(t)
}

// fill returns a promise's text with a name in each hole.
func fill(p promise, name func(*types.TypeName) string) string {
	text := p.text
	for _, t := range p.types {
		text = strings.Replace(text, hole, name(t), 1)
	}
	return text
}
