package rest

import (
	"net/http"

	"kangentic/hooks"
)

func diffRoutes() []route {
	return []route{
		define("GET /api/tasks/{task}/diff", http.StatusOK, "getDiff",
			"Get a task's change against its base, uncommitted files included.", getDiff),
		define("POST /api/tasks/{task}/diff/viewed", http.StatusOK, "markViewed",
			"Mark a file of the diff as viewed until its change changes, or take that back. An agent may not.", markViewed),
		define("POST /api/tasks/{task}/diff/reviewed", http.StatusOK, "markReviewed",
			"Finish a review, so that sinceReview shows only later changes. An agent may not.", markReviewed),
	}
}

func getDiff(c *call, in struct {
	namedTask
	SinceReview bool   `json:"sinceReview,omitempty" jsonschema:"only what has changed since the last review"`
	Stat        bool   `json:"stat,omitempty" jsonschema:"the files without their lines"`
	Path        string `json:"path,omitempty" jsonschema:"only this file"`
	Whole       bool   `json:"whole,omitempty" jsonschema:"each file as one hunk that has all its lines"`
}) (hooks.TaskDiff, error) {
	diffs := c.Project.Diffs()
	diff, err := diffs.Read(c.Ctx, in.Task, hooks.DiffRequest{SinceReview: in.SinceReview})
	if err != nil {
		return hooks.TaskDiff{}, err
	}
	if in.Path != "" {
		if err := diff.KeepOnly(in.Path); err != nil {
			return hooks.TaskDiff{}, err
		}
	}
	switch {
	case in.Stat:
		diff.DropLines()
	case in.Whole:
		for i := range diff.Files {
			diff.Files[i].Hunks, err = diffs.Whole(&diff.Files[i])
			if err != nil {
				return hooks.TaskDiff{}, err
			}
		}
	}
	return *diff, nil
}

func markViewed(c *call, in struct {
	namedTask
	Path   string           `json:"path"`
	Viewed bool             `json:"viewed"`
	Digest hooks.FileDigest `json:"digest,omitempty" jsonschema:"that of the change which was read; by default, the present one"`
}) (hooks.ViewedMark, error) {
	return c.Project.Diffs().Mark(c.Ctx, in.Task, hooks.ViewedMark{Path: in.Path, Digest: in.Digest, Viewed: in.Viewed})
}

func markReviewed(c *call, in struct {
	namedTask
	Span hooks.DiffSpan `json:"span,omitempty" jsonschema:"that of the diff which was read; by default, the present one"`
}) (hooks.FinishedReview, error) {
	return c.Project.Diffs().FinishReview(c.Ctx, in.Task, in.Span)
}
