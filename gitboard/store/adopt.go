package store

import (
	"slices"

	"kangentic/schema"
)

// adopt copies to the outbox the files that only the checked-out branch holds and that the events build on, so that
// those tasks stay when the person leaves the branch. It counts the events in those files that are about other tasks.
func (v *view) adopt(events []schema.Event) (int, error) {
	paths := v.filesOnlyInHead(events)
	if len(paths) == 0 {
		return 0, nil
	}
	o, err := readOutbox(v.home)
	if err != nil {
		return 0, err
	}
	others := 0
	for _, path := range paths {
		held, err := v.adoptFile(o, path)
		if err != nil {
			return 0, err
		}
		for i := range held {
			if !namesTask(events, held[i].Task) {
				others++
			}
		}
	}
	return others, o.save()
}

func namesTask(events []schema.Event, id schema.TaskID) bool {
	return slices.ContainsFunc(events, func(e schema.Event) bool { return e.Task == id || e.After == id })
}

// filesOnlyInHead lists the change files about the events' tasks that only the checked-out branch holds.
func (v *view) filesOnlyInHead(events []schema.Event) []schema.ChangePath {
	headTree := v.sources.trees[fromHead]
	if headTree == "" || headTree == v.sources.trees[fromBranch] {
		return nil
	}
	var paths []schema.ChangePath
	for _, e := range events {
		for _, id := range []schema.TaskID{e.Task, e.After} {
			for _, path := range v.cache.filesOf(id, v.home.ChangesDir()) {
				if v.cache.fileRecord(path).onlyInHead() && !slices.Contains(paths, path) {
					paths = append(paths, path)
				}
			}
		}
	}
	return paths
}

// adoptFile copies one change file with its attachments, and returns its events.
func (v *view) adoptFile(o *outbox, path schema.ChangePath) ([]schema.Event, error) {
	content, err := v.repo.Blob(v.cache.fileRecord(path).blobs[fromHead], schema.MaxChangeFileBytes)
	if err != nil {
		return nil, err
	}
	events, err := schema.ReadChangeFile(content)
	if err != nil {
		return nil, err
	}
	if err := v.adoptAttachments(events); err != nil {
		return nil, err
	}
	return events, o.add(outboxEntry{Path: path, WaitsOn: v.sources.checkedOut}, content)
}

func (v *view) adoptAttachments(events []schema.Event) error {
	for _, e := range events {
		if e.Kind != schema.Attached {
			continue
		}
		content, err := v.findAttachment(e.Content)
		if err != nil {
			return err
		}
		if content == nil {
			continue
		}
		if err := keepAttachment(v.home, content); err != nil {
			return err
		}
	}
	return nil
}
