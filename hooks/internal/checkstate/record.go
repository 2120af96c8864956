// Package checkstate keeps the results of tasks' checks, and says whether they still hold for a task's code.
// All of it stays in this clone.
package checkstate

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"slices"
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
	found, err = private.ReadJSON(s.Home.CheckRecord(task), &saved)
	return saved, found && (saved.Alone != nil || saved.Merged != nil), err
}

// Save records a run of a tree, and fills in the OutputFile of its results. The caller holds the task's Lock.
func (s Store) Save(task schema.TaskID, tree codetree.Tree, run Run) error {
	saved, _, err := s.read(task)
	if id := tree.ID(); err != nil || saved.Tree != id {
		saved = record{Tree: id}
		if err := s.Forget(task); err != nil {
			return err
		}
		if err := writeGob(s.Home.CheckedTree(task), tree); err != nil {
			return err
		}
	}
	kind := "alone"
	if run.MergedWith == "" {
		saved.Alone = &run
	} else {
		kind = "merged"
		saved.Merged = &run
	}
	var withoutOutput view.CheckResults
	for i := range run.Results {
		result := &run.Results[i]
		result.OutputFile = s.Home.CheckOutput(task, fmt.Sprintf("%s-%d", kind, i+1))
		if err := private.Write(result.OutputFile, []byte(result.Output)); err != nil {
			return err
		}
		withoutOutput = append(withoutOutput, *result)
		withoutOutput[i].Output = ""
	}
	run.Results = withoutOutput
	saved.Versioned = private.Current()
	return private.WriteJSON(s.Home.CheckRecord(task), saved)
}

// Forget removes a task's results and their output.
func (s Store) Forget(task schema.TaskID) error {
	recordErr := os.RemoveAll(s.Home.CheckRecord(task))
	filesErr := os.RemoveAll(s.Home.CheckFiles(task))
	return errors.Join(recordErr, filesErr)
}

// AddOutput fills in the Output of recorded results.
func AddOutput(results view.CheckResults) error {
	for i := range results {
		output, err := private.Read(results[i].OutputFile)
		if err != nil {
			return err
		}
		results[i].Output = string(output)
	}
	return nil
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
