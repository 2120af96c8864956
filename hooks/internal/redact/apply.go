package redact

import (
	"context"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// fetchedRefs is where a clone with no refspec for a remote's branch keeps its copy.
const fetchedRefs = "refs/kangentic/fetched"

// Apply makes a plan's moves in this clone. Uncommitted work stays as it is.
// The checkouts go first, so that after a crash the refs still show what is left to do.
func (r *Redaction) Apply(ctx context.Context, plan Plan) error {
	for _, c := range plan.checkouts {
		if err := r.updateCheckout(ctx, c); err != nil {
			return err
		}
	}
	for _, move := range plan.Local {
		if err := r.moveRef(ctx, move); err != nil {
			return err
		}
	}
	return r.dropFetchedCopies(ctx)
}

func (r *Redaction) moveRef(ctx context.Context, move Move) error {
	current, err := r.repo.Resolve(move.Ref)
	if err != nil {
		return err
	}
	if current != move.To { // a symbolic ref may have moved along with another
		if err := r.repo.UpdateRef(ctx, move.Ref, move.To, move.From, "purge"); err != nil {
			return err
		}
	}
	return r.rename(ctx, move)
}

// RenameBranches gives the tasks' branches in this clone their new names ahead of Apply, so that no message about
// them in between repeats the old ones. Plan again afterwards.
func (r *Redaction) RenameBranches(ctx context.Context, plan Plan) error {
	for _, move := range plan.Local {
		if err := r.rename(ctx, move); err != nil {
			return err
		}
	}
	return nil
}

func (r *Redaction) rename(ctx context.Context, move Move) error {
	if move.Renamed == "" || move.Renamed == move.Ref {
		return nil
	}
	old := move.Ref.Short()
	// Otherwise the old name would stay in the config, and a plain `git push` could bring it back.
	tracked, err := r.repo.Setting(ctx, "branch."+old+".merge")
	if err != nil {
		return err
	}
	if tracked == string(move.Ref) {
		if _, err := r.repo.Git(ctx, "config", "--", "branch."+old+".merge", string(move.Renamed)); err != nil {
			return err
		}
	}
	r.renamed[move.Renamed] = true
	_, err = r.repo.Git(ctx, "branch", "--move", "--", old, move.Renamed.Short())
	return err
}

// dropFetchedCopies deletes the copies of a remote's branches that were named after the tasks.
func (r *Redaction) dropFetchedCopies(ctx context.Context) error {
	copies, err := r.repo.Refs(ctx, fetchedRefs)
	if err != nil {
		return err
	}
	for ref, tip := range copies {
		branch := strings.TrimPrefix(string(ref), fetchedRefs+"/"+r.remote.name()+"/")
		if _, named := r.taskNaming(repo.BranchRef(schema.Branch(branch))); !named {
			continue
		}
		if err := r.repo.UpdateRef(ctx, ref, "", tip, "purge"); err != nil {
			return err
		}
	}
	return nil
}
