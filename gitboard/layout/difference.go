package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kangentic/schema"
)

// Difference says in words, a line each, how one layout differs from another.
func Difference(before, after schema.Layout) []string {
	return slices.Concat(
		columnDifference(before.Columns, after.Columns),
		profileDifference(before, after),
		shortcutDifference(before.Shortcuts, after.Shortcuts),
		checkDifference(before, after),
		changedKeys(before, after, "columns", "profiles", "shortcuts", "checks", "version"),
	)
}

// paired is an item and what it used to be. at is that one's index, or -1 for a new item.
type paired[T any] struct {
	before, after T
	at            int
}

// pair matches each item of after with at most one of before, by the first test that finds one.
func pair[T any](before, after []T, tests ...func(a, b T) bool) (pairs []paired[T], removed []T) {
	taken := make([]bool, len(before))
	for _, item := range after {
		pairs = append(pairs, paired[T]{after: item, at: -1})
	}
	for _, same := range tests {
		for i := range pairs {
			if pairs[i].at >= 0 {
				continue
			}
			for at, item := range before {
				if !taken[at] && same(item, pairs[i].after) {
					pairs[i].before = item
					pairs[i].at = at
					taken[at] = true
					break
				}
			}
		}
	}
	for at, item := range before {
		if !taken[at] {
			removed = append(removed, item)
		}
	}
	return pairs, removed
}

// reordering is a line if the items that were kept stand in another order.
func reordering[T any](what string, pairs []paired[T], name func(T) string) []string {
	kept := slices.DeleteFunc(slices.Clone(pairs), func(p paired[T]) bool { return p.at < 0 })
	if slices.IsSortedFunc(kept, func(a, b paired[T]) int { return cmp.Compare(a.at, b.at) }) {
		return nil
	}
	names := quoteEach(pairs, func(p paired[T]) string { return name(p.after) }, ", ")
	return []string{"reorder the " + what + ": " + names}
}

func pairColumns(before, after []schema.Column) ([]paired[schema.Column], []schema.Column) {
	return pair(before, after,
		func(a, b schema.Column) bool { return a.ID == b.ID },
		func(a, b schema.Column) bool { return strings.EqualFold(a.Name, b.Name) },
		func(a, b schema.Column) bool { return a.Role != "" && a.Role == b.Role })
}

// Predecessors returns, for each column of after, what it was before: the zero Column if it is new.
func Predecessors(before, after schema.Layout) []schema.Column {
	pairs, _ := pairColumns(before.Columns, after.Columns)
	columns := make([]schema.Column, len(pairs))
	for i, p := range pairs {
		columns[i] = p.before
	}
	return columns
}

func columnDifference(before, after []schema.Column) []string {
	var lines []string
	pairs, removed := pairColumns(before, after)
	for i, p := range pairs {
		subject := fmt.Sprintf("column %q", p.after.Name)
		if p.at >= 0 {
			changes := changedKeys(p.before, p.after, "id", "automations")
			lines = append(lines, prefixed(fmt.Sprintf("column %q: ", p.before.Name), changes)...)
		} else {
			place := ""
			if i > 0 && len(before) > 0 {
				place = fmt.Sprintf(" after %q", after[i-1].Name)
			}
			defaults := schema.Column{AutoSpawn: true}
			set := settings(defaults, p.after, "id", "name", "icon", "color", "description", "automations")
			lines = append(lines, "add "+subject+place+with(set))
		}
		lines = append(lines, prefixed(subject+": ", rowDifference(p.before, p.after))...)
	}
	for _, column := range removed {
		lines = append(lines, fmt.Sprintf("remove column %q", column.Name))
	}
	return append(lines, reordering("columns", pairs, func(c schema.Column) string { return c.Name })...)
}

func profileDifference(before, after schema.Layout) []string {
	var lines []string
	names := map[schema.ColumnID]string{}
	for _, column := range slices.Concat(before.Columns, after.Columns) {
		names[column.ID] = column.Name
	}
	pairs, removed := pair(before.Profiles, after.Profiles, func(a, b schema.Profile) bool { return a.ID == b.ID })
	for _, p := range pairs {
		if p.at < 0 {
			lines = append(lines, fmt.Sprintf("add profile %q", p.after.Name))
		} else {
			changes := changedKeys(p.before, p.after, "columns")
			lines = append(lines, prefixed(fmt.Sprintf("profile %q: ", p.before.Name), changes)...)
		}
		ids := slices.AppendSeq(slices.Collect(maps.Keys(p.before.Columns)), maps.Keys(p.after.Columns))
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			subject := fmt.Sprintf("profile %q, column %q: ", p.after.Name, cmp.Or(names[id], string(id)))
			lines = append(lines, prefixed(subject, changedKeys(p.before.Columns[id], p.after.Columns[id]))...)
		}
	}
	for _, profile := range removed {
		lines = append(lines, fmt.Sprintf("remove profile %q", profile.Name))
	}
	return append(lines, reordering("profiles", pairs, func(p schema.Profile) string { return p.Name })...)
}

func shortcutDifference(before, after []schema.Shortcut) []string {
	var lines []string
	pairs, removed := pair(before, after,
		func(a, b schema.Shortcut) bool { return a.ID != "" && a.ID == b.ID },
		func(a, b schema.Shortcut) bool { return a.Label == b.Label },
		func(a, b schema.Shortcut) bool { return a.Command == b.Command })
	for _, p := range pairs {
		if p.at < 0 {
			lines = append(lines, fmt.Sprintf("add shortcut %q, which runs %s", p.after.Label, quote(p.after.Command)))
		} else {
			changes := changedKeys(p.before, p.after, "id")
			lines = append(lines, prefixed(fmt.Sprintf("shortcut %q: ", p.before.Label), changes)...)
		}
	}
	for _, shortcut := range removed {
		lines = append(lines, fmt.Sprintf("remove shortcut %q", shortcut.Label))
	}
	return append(lines, reordering("shortcuts", pairs, func(s schema.Shortcut) string { return s.Label })...)
}
