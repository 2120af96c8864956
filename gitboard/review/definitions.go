package review

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"kangentic/gitboard/layout"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// checkDefinitions reads those that the team file's columns run.
func (c *checker) checkDefinitions(files layoutFiles, read func(path string) ([]byte, error)) {
	board, _, _ := schema.ReadLayout(files.team, nil) // checkLayout reports a file that cannot be read
	seen := map[schema.DefinitionName]bool{}
	for _, column := range board.Columns {
		name := column.AgentDefinition
		if name == "" && column.Kind == schema.KindScript {
			c.report(failure(schema.LayoutFile, "column "+column.Name+" runs a script and names none; give it an agentDefinition"))
		}
		if !column.Runs() || !name.Valid() || seen[name] {
			continue
		}
		seen[name] = true
		c.Files++
		if data, err := read(name.Path()); errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
			c.report(failure(name.Path(), "it is missing or empty, and column "+column.Name+" runs it"))
		} else if err != nil {
			c.report(failure(name.Path(), err.Error()))
		} else if _, err := schema.ReadDefinition(name, data); err != nil {
			c.report(failure(name.Path(), errors.Unwrap(err).Error()))
		}
	}
}

// raisePipeline points out a gate that goes, and a definition that teammates will have to approve.
func (r *Report) raisePipeline(git *repo.Repo, s span, before, after schema.Layout) error {
	predecessors := layout.Predecessors(before, after)
	for _, gate := range before.Columns {
		at := slices.IndexFunc(predecessors, func(c schema.Column) bool { return c.ID == gate.ID })
		if gate.Kind == schema.KindGate && (at < 0 || after.Columns[at].Kind != schema.KindGate) {
			r.raise(ConcernPermission, "", "%q is no longer a gate, so cards pass it with no person", gate.Name)
		}
	}
	seen := map[schema.DefinitionName]bool{}
	for i, column := range after.Columns {
		name := column.AgentDefinition
		if !name.Valid() || seen[name] {
			continue
		}
		was, wasErr := git.Lookup(s.fork, name.Path())
		is, err := git.Lookup(s.head, name.Path())
		if err := cmp.Or(err, wasErr); err != nil {
			return err
		}
		seen[name] = was != is || predecessors[i].AgentDefinition != name
		if seen[name] {
			r.raise(ConcernApproval, "", "needs approval: %q runs a new or changed %s", column.Name, name.Path())
		}
	}
	return nil
}
