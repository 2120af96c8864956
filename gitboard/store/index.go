package store

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/schema"
)

// index is the cache as a gitboard.Index.
type index struct{ *cache }

// pastPositions sorts after every gitboard.Position.
const pastPositions = "\xff"

// refold brings every table about a task in line with its events.
func (c *cache) refold(id schema.TaskID) {
	if packed, found := c.get(cardsBucket, string(id)); found {
		old := unpackCard(packed)
		c.remove(cardsBucket, string(id))
		c.remove(outlinesBucket, outlineKey(&old))
		c.remove(wordsBucket, string(id))
		c.remove(pinnedBucket, string(id))
		c.remove(branchesBucket, branchKey(old.Branch)+string(id))
	}
	task := gitboard.Fold(c.events(id))
	switch {
	case task == nil:
		c.remove(idsBucket, string(id))
	case task.Deleted:
		c.put(idsBucket, string(id), nil)
	default:
		whole, outline := packCard(&task.Card)
		c.put(idsBucket, string(id), nil)
		c.put(cardsBucket, string(id), whole)
		c.put(outlinesBucket, outlineKey(&task.Card), outline)
		c.put(wordsBucket, string(id), []byte(task.SearchText()))
		if task.Pins[schema.PinPermission] != "" {
			c.put(pinnedBucket, string(id), nil)
		}
		if task.Branch != "" {
			c.put(branchesBucket, branchKey(task.Branch)+string(id), nil)
		}
	}
}

func (x index) Task(id schema.TaskID) *gitboard.Task {
	if !id.Valid() {
		return nil
	}
	return gitboard.Fold(x.events(id))
}

func (x index) Card(id schema.TaskID) (gitboard.Card, bool) {
	if packed, found := x.get(cardsBucket, string(id)); found {
		return unpackCard(packed), true
	}
	if _, deleted := x.get(idsBucket, string(id)); deleted {
		return x.Task(id).Card, true
	}
	return gitboard.Card{}, false
}

func (x index) IDs(prefix string) iter.Seq[schema.TaskID] {
	return func(yield func(schema.TaskID) bool) {
		for key := range x.scan(idsBucket, prefix) {
			if !yield(schema.TaskID(key)) {
				return
			}
		}
	}
}

func (x index) Adjacent(id schema.TaskID) (before, after schema.TaskID) {
	previous, next := x.around(idsBucket, string(id))
	return schema.TaskID(previous), schema.TaskID(next)
}

func (x index) OnBranch(branch schema.Branch) (ids []schema.TaskID) {
	prefix := branchKey(branch)
	for key := range x.scan(branchesBucket, prefix) {
		ids = append(ids, schema.TaskID(key[len(prefix):]))
	}
	return ids
}

func (x index) WithPermissionPin() (ids []schema.TaskID) {
	for key := range x.scan(pinnedBucket, "") {
		ids = append(ids, schema.TaskID(key))
	}
	return ids
}

func (x index) ColumnRefs() (refs []gitboard.ColumnRef) {
	for _, _, key, _ := x.seek(outlinesBucket, ""); key != nil; {
		u := schema.Unpacker(key)
		ref := unpackColumn(&u)
		refs = append(refs, ref)
		_, _, key, _ = x.seek(outlinesBucket, columnKey(ref)+pastPositions)
	}
	return refs
}

func (x index) Cards(ref gitboard.ColumnRef) iter.Seq[gitboard.Card] {
	return func(yield func(gitboard.Card) bool) {
		for key := range x.scan(outlinesBucket, columnKey(ref)) {
			packed, found := x.get(cardsBucket, string(key[len(key)-schema.TaskIDLength:]))
			if !found {
				panic("a card is missing")
			}
			if !yield(unpackCard(packed)) {
				return
			}
		}
	}
}

func (x index) Outlines(ref gitboard.ColumnRef) iter.Seq[*gitboard.Card] {
	return func(yield func(*gitboard.Card) bool) {
		var card gitboard.Card
		for _, outline := range x.scan(outlinesBucket, columnKey(ref)) {
			unpackOutline(borrowed(outline), ref, &card)
			if !yield(&card) {
				return
			}
		}
	}
}

func (x index) Positions(ref gitboard.ColumnRef, rejects func(gitboard.Card) bool) iter.Seq[gitboard.Position] {
	return func(yield func(gitboard.Position) bool) {
		prefix := columnKey(ref)
		var facets gitboard.Card
		for key, packed := range x.scan(outlinesBucket, prefix) {
			if rejects != nil {
				u := borrowed(packed)
				unpackFacets(&u, &facets)
				if rejects(facets) {
					continue
				}
			}
			if !yield(gitboard.Position(key[len(prefix):])) {
				return
			}
		}
	}
}

func (x index) Count(ref gitboard.ColumnRef) (count int) {
	_, cursor, key, stored := x.seek(outlinesBucket, columnKey(ref))
	for prefix := []byte(columnKey(ref)); bytes.HasPrefix(key, prefix); key, stored = cursor.Next() {
		count++
	}
	if key != nil {
		verified(key, stored) // a damaged key would have ended the count early
	}
	return count
}

func (x index) Above(ref gitboard.ColumnRef, p gitboard.Position) gitboard.Position {
	if p == "" {
		p = pastPositions
	}
	key, _ := x.around(outlinesBucket, columnKey(ref)+string(p))
	return positionIn(ref, key)
}

func (x index) Below(ref gitboard.ColumnRef, p gitboard.Position) gitboard.Position {
	_, key := x.around(outlinesBucket, columnKey(ref)+string(p))
	return positionIn(ref, key)
}

func positionIn(ref gitboard.ColumnRef, key string) gitboard.Position {
	if position, ok := strings.CutPrefix(key, columnKey(ref)); ok {
		return gitboard.Position(position)
	}
	return ""
}

func (x index) Containing(words []string) iter.Seq[schema.TaskID] {
	return func(yield func(schema.TaskID) bool) {
		needles := make([][]byte, len(words))
		for i, word := range words {
			needles[i] = []byte(word)
		}
		for key, text := range x.scan(wordsBucket, "") {
			lacks := func(needle []byte) bool { return !bytes.Contains(text, needle) }
			if !slices.ContainsFunc(needles, lacks) && !yield(schema.TaskID(key)) {
				return
			}
		}
	}
}
