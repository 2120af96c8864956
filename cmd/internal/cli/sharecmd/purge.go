package sharecmd

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/gitboard"
	"kangentic/hooks"
	"kangentic/schema"
)

// NewPurge returns `purge`.
func NewPurge(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "purge TASK",
		Short: "Erase a task that holds a secret, from git's history too",
		Long: "Revoke the secret first: whoever has fetched it still has it.\n\n" +
			"Purge deletes the task for good, erases its text from this clone, and rewrites this clone's branches and\n" +
			"tags without it. It pushes nothing, and prints the git commands that replace the remote's history.\n" +
			"After a teammate's purge, run it to put your own branches on the new history.",
		Example: "  kangentic purge k3f9",
		Args:    usage.Args(1, 1),
		RunE:    e.Writing(runPurge),
	}
}

func runPurge(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	confirm := func(plan hooks.Purged) error { return confirmPurge(e, plan) }
	purged, err := p.Secrets().Purge(ctx, args[0], confirm)
	if err != nil {
		return err
	}
	return e.Show(purged, func() { printPurged(e, purged) })
}

func confirmPurge(e *env.Env, plan hooks.Purged) error {
	if e.Yes {
		return nil
	}
	if !e.JSON {
		e.Linef("This erases %s %q for good, with its edits, comments and attachments.", plan.Task, plan.Title)
		if len(plan.Local) > 0 {
			e.Linef("In this clone it rewrites %s.", nameMoves(plan.Local))
		}
		if len(plan.Remote) > 0 {
			e.Linef("On %s you will then have to force-push %s.", plan.RemoteName, nameMoves(plan.Remote))
		}
		if plan.Unsigned > 0 {
			e.Linef("The rewrite drops %s.", gitboard.Count(plan.Unsigned, "signature"))
		}
	}
	return e.Confirm(fmt.Sprintf("Purge %s?", plan.Task))
}

func printPurged(e *env.Env, purged hooks.Purged) {
	e.Linef("Purged %s in this clone. If you have not revoked the secret, do that now.", purged.Task)
	if len(purged.Local) > 0 {
		e.Linef("Rewrote %s.", nameMoves(purged.Local))
	}
	if purged.Unsigned > 0 {
		e.Linef("The rewrite dropped %s.", gitboard.Count(purged.Unsigned, "signature"))
	}
	sync := schema.OpSync.Action()
	switch {
	case len(purged.Commands) > 0:
		e.Linef("%s still holds the text. Run these, which fail if anyone has pushed meanwhile; if so, purge again:",
			purged.RemoteName)
		e.Block("  ", "\n"+strings.Join(purged.Commands, "\n")+"\n")
		if slices.ContainsFunc(purged.Remote, isRename) {
			e.Linef("Git deletes a branch only by its name, so these repeat words of the task's title. Do not pass them on.")
		}
		e.Linef("Then run %s. Each teammate runs %s too, to put their own branches on the new history.",
			sync, schema.OpPurge.On(purged.Task))
	case purged.RemoteName != "":
		e.Linef("No branch or tag on %s holds the text, so no force-push is needed. Run %s, so that no clone sends it.",
			purged.RemoteName, sync)
	}
	e.Linef("Git keeps old commits for weeks. To drop them here, along with this clone's reflogs, run this last:")
	e.Block("  ", "\n"+strings.Join(purged.Cleanup, "\n")+"\n")
	e.Linef("A purge cannot reach a forge's caches and pull requests, forks, or the agent CLIs' own transcripts.")
}

func isRename(move hooks.RefMove) bool { return move.Renamed != "" }

func nameMoves(moves []hooks.RefMove) string {
	const mostNamed = 12
	var names []string
	for _, move := range moves[:min(len(moves), mostNamed)] {
		name := strings.TrimPrefix(move.Ref.Short(), "refs/")
		if isRename(move) {
			name = "the task's branch as " + move.Renamed.Short()
		}
		names = append(names, name)
	}
	if more := len(moves) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}
