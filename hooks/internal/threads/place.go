package threads

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// mostCandidates bounds the new files that are read in search of one that was renamed.
const mostCandidates = 2000

// placer finds the present lines of one task's threads.
type placer struct {
	*Service
	task  *gitboard.Task
	sides sides
	moves map[movesKey]moves
}

type movesKey struct {
	side  schema.Side
	since repo.Hash
}

func trailOf(anchor schema.Anchor) trail {
	return trail{
		surroundings: parseSurroundings(anchor.Around),
		quote:        strings.Split(anchor.Quote, "\n"),
		start:        anchor.Line - 1,
	}
}

// place takes a thread that is Unplaced, and leaves it so if this clone cannot tell where it is.
func (p *placer) place(ctx context.Context, thread *view.Thread, anchor schema.Anchor) error {
	version := p.sides.of(anchor.Side)
	if version.commit == "" {
		return nil
	}
	path := anchor.Path
	lines, err := version.read(path)
	if errors.Is(err, ErrMissing) {
		path, err = p.newName(ctx, anchor)
		if err != nil {
			return err
		}
		lines, err = version.read(path)
	}
	if err != nil && !HasNoLines(err) {
		return err
	}
	trail := trailOf(anchor)
	start, found := trail.find(lines)
	if !found && p.predates(thread.ID, anchor) {
		return nil
	}
	thread.Unplaced = false
	thread.Outdated = !found
	switch {
	case found:
		thread.Span = schema.Span{Path: path, Line: start + 1, EndLine: start + len(trail.quote), Side: anchor.Side}
	case len(lines) > 0:
		start, _ = trail.near(lines)
		thread.Span = schema.Span{Path: path, Line: start + 1, EndLine: start + 1, Side: anchor.Side}
	}
	return nil
}

// newName returns what an anchor's file is called now, or its old name if it is gone. Git knows that only if this clone
// has the commit, and the file was committed there and is tracked here. Otherwise the lines are looked for.
func (p *placer) newName(ctx context.Context, anchor schema.Anchor) (string, error) {
	version := p.sides.of(anchor.Side)
	key := movesKey{side: anchor.Side, since: cmp.Or(p.ifPresent(anchor.Commit), p.sides.before.commit, version.commit)}
	moved, known := p.moves[key]
	if !known {
		var err error
		moved, err = version.movesSince(ctx, key.since)
		if err != nil {
			return "", err
		}
		p.moves[key] = moved
	}
	if name, renamed := moved.renamed[anchor.Path]; renamed {
		return name, nil
	}
	trail := trailOf(anchor)
	name := anchor.Path
	surest := 0
	for _, path := range moved.added[:min(len(moved.added), mostCandidates)] {
		lines, _ := version.read(path) // what has no lines is not the file
		if claim := trail.claim(lines); claim > surest {
			name = path
			surest = claim
		}
	}
	return name, nil
}

// predates reports whether this clone's copy of the work is older than the code that a teammate commented on.
func (p *placer) predates(thread schema.EventID, anchor schema.Anchor) bool {
	at := slices.IndexFunc(p.task.Events, func(e schema.Event) bool { return e.ID == thread })
	opening := &p.task.Events[at]
	if opening.Clone == p.Clone.ID {
		return false
	}
	tip := p.sides.of(anchor.Side).commit
	commented := p.ifPresent(anchor.Commit)
	if commented == tip {
		// The lines are uncommitted there, or else our own uncommitted changes have replaced them.
		committed, _ := p.versionAt(tip, "").read(anchor.Path)
		_, found := trailOf(anchor).find(committed)
		return !found
	}
	if commented != "" {
		compared, err := p.Repo.Compare(tip, commented)
		return err == nil && compared.Ahead == 0
	}
	commit, err := p.Repo.Commit(p.sides.after.commit)
	return err == nil && !commit.Time().After(opening.When())
}
