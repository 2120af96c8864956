// Package copies tells a copy of a clone from one that was moved, and makes the copy a clone of its own. A copy has
// the original's id and pending work, so it would take the original's runs for dead and start its workflows' tasks.
package copies

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/local"
	"kangentic/schema"
)

// Separate must run before anything reads a clone's id. If the clone is a copy, Separate makes it give up that id
// and all that the original has under way, and returns the original's git folder.
func Separate(clone home.Clone) (original string, err error) {
	if placeOf(clone) == clone.GitDir {
		return "", nil
	}
	if findOriginal(clone) == "" {
		settle(clone)
		return "", nil
	}
	unlock, err := private.Lock(clone.PlaceLock())
	if err != nil {
		return "", err
	}
	defer unlock()
	// Another process may have done the work while this one waited.
	original = findOriginal(clone)
	if original == "" {
		return "", nil
	}
	if err := disown(clone); err != nil {
		return "", fmt.Errorf("separate this clone from %s, of which it is a copy: %w", original, err)
	}
	settle(clone)
	return original, nil
}

// settle records where the clone is. If it cannot, the next command only has to search again.
func settle(clone home.Clone) {
	if placeOf(clone) != "" {
		// A copy from before the move has the old place too, and can find this clone only among the known ones.
		_ = local.Clone{Home: clone.Board()}.Register()
	}
	_ = private.Write(clone.Place(), []byte(clone.GitDir))
}

// placeOf is empty for a clone that only older builds have used.
func placeOf(clone home.Clone) string {
	place, _ := private.Read(clone.Place())
	return string(place)
}

func idOf(clone home.Clone) (schema.CloneID, error) {
	var file struct {
		private.Versioned
		Clone schema.CloneID `json:"clone"`
	}
	_, err := private.ReadJSON(clone.IDFile(), &file)
	return file.Clone, err
}

// findOriginal returns the git folder of another clone that has the better claim to this one's id.
// With none, the clone is new or was moved. Inodes cannot tell that, since a move to another file system changes them.
func findOriginal(clone home.Clone) string {
	id, _ := idOf(clone) // the store reports a damaged file
	if id == "" {
		return ""
	}
	if former := placeOf(clone); former != "" && mayHold(home.Clone{GitDir: former}, id, clone) {
		return former
	}
	known, _ := local.KnownClones() // those that can be read are all that there is to go by
	isKnown := slices.Contains(known, clone)
	for _, other := range known {
		place := placeOf(other)
		cameFirst := place == other.GitDir || place == "" && !isKnown
		if cameFirst && holds(other, id, clone) {
			return other.GitDir
		}
	}
	return ""
}

// holds reports whether other has the id, and is not just another path to this clone.
func holds(other home.Clone, id schema.CloneID, this home.Clone) bool {
	otherID, _ := idOf(other)
	return otherID == id && !isSameFolder(other.GitDir, this.GitDir)
}

// mayHold is holds, but is also true of a clone that this user may not look into.
func mayHold(other home.Clone, id schema.CloneID, this home.Clone) bool {
	_, err := idOf(other)
	return errors.Is(err, fs.ErrPermission) || holds(other, id, this)
}

func isSameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// disown drops what belongs to the original's processes. The id goes last, so that a crash leaves the clone a copy.
func disown(clone home.Clone) error {
	board := clone.Board()
	for _, path := range []string{board.Pending(), board.Shifts(), clone.Reactions(), clone.CommitMarker()} {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	stores := []string{clone.Sessions()}
	processes, _ := os.ReadDir(clone.Processes()) // most clones have none
	for _, process := range processes {
		if process.IsDir() {
			stores = append(stores, clone.Process(process.Name()))
		}
	}
	for _, dir := range stores {
		if err := session.Open(dir).Disown(); err != nil {
			return err
		}
	}
	return os.Remove(clone.IDFile())
}
