package store

import (
	"context"

	"kangentic/gitboard/message"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// buildMarker adds a marker to a sync with nothing to send, if only older builds have written the board.
// Without one, a fresh clone could not tell a later removal from those that are long forgotten.
func (y *syncer) buildMarker(ctx context.Context, built builtCommit) (builtCommit, error) {
	if y.target != y.upstream || y.mendRefused {
		return built, nil
	}
	lacking, err := y.lacksMarker(built.parent)
	if err != nil || !lacking {
		return built, err
	}
	built.batch.onlyMends = true
	blob, err := y.repo.WriteBlob(schema.MarkerFile())
	if err != nil {
		return built, err
	}
	path := schema.NewChangePath(y.store.now(), y.options.Author)
	text := message.Message{Summary: "announce removed change files from here on", BoardOnly: true}
	built.tip, err = y.writeCommit(ctx, map[string]repo.Hash{string(path): blob}, text, built.parent)
	return built, err
}

// lacksMarker is false of a commit with no change file, since the first one will carry the marker.
func (y *syncer) lacksMarker(commit repo.Hash) (bool, error) {
	folder, err := y.repo.Lookup(commit, y.store.home.ChangesDir())
	if err != nil || !folder.IsTree() {
		return false, err
	}
	files, err := y.repo.DiffTrees("", folder.Hash)
	if err != nil {
		return false, err
	}
	for name := range files {
		if schema.ChangePath(name).IsMarked() {
			return false, nil
		}
	}
	return true, nil
}
