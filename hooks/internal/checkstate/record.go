// Package checkstate keeps the results of tasks' checks, and says whether they still hold for a task's code.
// All of it stays in this clone.
package checkstate

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/hooks/internal/codetree"
	"kangentic/hooks/internal/view"
	"kangentic/schema"
)

// Store holds the results.
type Store struct{ Home home.Board }

// Run is one run of all the checks.
type Run struct {
	At      time.Time         `json:"at"`
	Results view.CheckResults `json:"results"`
	// MergedWith is the base, if the run was of the work as merged with it.
	MergedWith schema.Branch `json:"mergedWith,omitempty"`
	// Changed names the first files that changed during the run. With any, the results hold for no tree.
	Changed []string `json:"changed,omitempty"`
}

// Describe says how the run came out, for the tree that it began on.
func (r *Run) Describe() view.Checks {
	described := view.Checks{
		State: view.ChecksFailed, Detail: r.Results.Summary(), Results: r.Results, At: r.At, MergedWith: r.MergedWith,
	}
	if r.MergedWith != "" {
		described.Detail = fmt.Sprintf("as merged with %s, %s", r.MergedWith, described.Detail)
	}
	switch {
	case len(r.Changed) > 0:
		described.State = view.ChecksStale
		described.Detail = strings.Join(r.Changed, ", ") + " changed while the checks ran; " +
			"have git ignore any file that a check writes"
	case r.Results.Passed():
		described.State = view.ChecksPassed
	}
	described.Detail = schema.OneLine(described.Detail)
	return described
}

// isOf reports whether the run was of exactly these commands.
func (r *Run) isOf(checks []schema.Check) bool {
	sameCommand := func(result view.CheckResult, check schema.Check) bool { return result.Command == check.Command }
	return slices.EqualFunc(r.Results, checks, sameCommand)
}

// record is what is known of the tree that was checked last. It has at least one run.
type record struct {
	private.Versioned
	Tree   codetree.ID `json:"tree"`
	Alone  *Run        `json:"alone,omitempty"`
	Merged *Run        `json:"merged,omitempty"`
}

// deciding returns the later run, except that to pass alone does not make up for failing as merged.
func (r *record) deciding(checks []schema.Check) *Run {
	switch {
	case r.Merged == nil:
		return r.Alone
	case r.Alone == nil, r.Merged.At.After(r.Alone.At):
		return r.Merged
	case r.Alone.Results.Passed() && !r.Merged.Results.Passed() && r.Merged.isOf(checks):
		return r.Merged
	}
	return r.Alone
}

func (s Store) read(task schema.TaskID) (saved record, found bool, err error) {
	found, err = private.ReadJSON(s.Home.Checks().Record(task), &saved)
	for _, run := range []*Run{saved.Alone, saved.Merged} {
		for i := 0; run != nil && i < len(run.Results); i++ {
			run.Results[i].OutputFile = s.outputFile(task, run, i)
		}
	}
	return saved, found && (saved.Alone != nil || saved.Merged != nil), err
}

// outputFile is worked out at each read, since the clone may have been moved.
func (s Store) outputFile(task schema.TaskID, run *Run, index int) string {
	kind := "alone"
	if run.MergedWith != "" {
		kind = "merged"
	}
	return s.Home.Checks().Output(task, fmt.Sprintf("%s-%d", kind, index+1))
}

// Save records a run of a tree, and fills in the OutputFile of its results. The caller holds the task's Lock.
func (s Store) Save(task schema.TaskID, tree codetree.Tree, run Run) error {
	saved, _, err := s.read(task)
	if id := tree.ID(); err != nil || saved.Tree != id {
		saved = record{Tree: id}
		if err := os.RemoveAll(s.Home.Checks().Files(task)); err != nil {
			return err
		}
		if err := writeGob(s.Home.Checks().Tree(task), tree); err != nil {
			return err
		}
	}
	if run.MergedWith == "" {
		saved.Alone = &run
	} else {
		saved.Merged = &run
	}
	var withoutOutput view.CheckResults
	for i := range run.Results {
		result := &run.Results[i]
		result.OutputFile = s.outputFile(task, &run, i)
		if err := private.Write(result.OutputFile, []byte(result.Output)); err != nil {
			return err
		}
		withoutOutput = append(withoutOutput, *result)
		withoutOutput[i].Output = ""
	}
	run.Results = withoutOutput
	saved.Versioned = private.Current()
	return private.WriteJSON(s.Home.Checks().Record(task), saved)
}

// Files returns all that is stored of a task. Each may be missing, and may be deleted.
func (s Store) Files(task schema.TaskID) []string {
	stored, _ := os.ReadDir(s.Home.Checks().Files(task)) // most tasks have none
	files := []string{s.Home.Checks().Record(task), s.Home.Checks().Arrival(task)}
	for _, file := range stored {
		files = append(files, filepath.Join(s.Home.Checks().Files(task), file.Name()))
	}
	return files
}

// WithOutput returns recorded results with their Output.
func WithOutput(results view.CheckResults) (view.CheckResults, error) {
	results = slices.Clone(results)
	for i := range results {
		output, err := private.Read(results[i].OutputFile)
		if err != nil {
			return nil, err
		}
		results[i].Output = string(output)
	}
	return results, nil
}

// writeGob is for what holds file names, which JSON would spoil unless they are UTF-8.
func writeGob(path string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	return private.Write(path, data.Bytes())
}

func readGob(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(into)
}
