// Package prepare runs the layout's setupScript in a new worktree.
package prepare

import (
	"context"
	"fmt"
	"strings"
	"time"

	"kangentic/gitboard/layout"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/notify"
	"kangentic/schema"
	"kangentic/worktrees"
	"kangentic/worktrees/shell"
)

const limit = 10 * time.Minute

// Script is the setupScript of the layout in force.
type Script struct {
	Layout *layout.State
	// ProjectPath is the main checkout.
	ProjectPath string
	Notices     notify.Sink
}

// Run runs the script if there is one and it is approved. It has the form of worktrees.Options.SetUp.
func (s Script) Run(ctx context.Context, worktree worktrees.Worktree) (ran bool, err error) {
	text := s.Layout.Layout.SetupScript
	if strings.TrimSpace(text) == "" {
		return false, nil
	}
	if !s.Layout.Allows(layout.SetupScriptRisk(text)) {
		s.Notices.About(schema.AboutApproval).Warnf("setupScript was skipped, so this worktree is not prepared: "+
			"it came through git or from an agent, and is not approved; %s shows it and asks", schema.OpApply.Action())
		return false, nil
	}
	script := automation.Script{
		Template: text,
		Dir:      worktree.Path,
		Variables: schema.Variables{
			"taskId":       string(worktree.Task),
			"worktreePath": worktree.Path,
			"projectPath":  s.ProjectPath,
			"branchName":   string(worktree.Branch),
			"baseBranch":   string(worktree.Base),
		},
	}
	output, err := script.Run(ctx, "setupScript", limit)
	if err != nil {
		return true, fmt.Errorf("setupScript failed: %w%s; mend it and try again, or set it to \"\" in %s",
			err, shell.LastOutput(output), schema.LocalLayoutFile)
	}
	return true, nil
}
