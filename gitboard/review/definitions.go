package review

import (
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
			cause := "column " + column.Name + " runs a script and names none; give it an agentDefinition"
			c.report(failure(paths(c.repo).LayoutFile(), cause))
		}
		if !column.Runs() || !name.Valid() || seen[name] {
			continue
		}
		seen[name] = true
		c.checkDefinition(column, read)
	}
}

func (c *checker) checkDefinition(column schema.Column, read func(path string) ([]byte, error)) {
	c.Files++
	path := column.AgentDefinition.Path()
	data, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.report(failure(path, err.Error()))
		return
	}
	if len(data) == 0 {
		c.report(failure(path, "it is missing or empty, and column "+column.Name+" runs it"))
		return
	}
	if _, err := schema.ReadDefinition(column.AgentDefinition, data); err != nil {
		c.report(failure(path, errors.Unwrap(err).Error())) // the outer error only adds the path
	}
}

// raisePipeline points out a gate that goes, and a definition that teammates will have to approve.
func (r *Report) raisePipeline(git *repo.Repo, s span, before, after schema.Layout) error {
	predecessors := layout.Predecessors(before, after)
	for _, gate := range before.Columns {
		if gate.Kind != schema.KindGate {
			continue
		}
		at := slices.IndexFunc(predecessors, func(c schema.Column) bool { return c.ID == gate.ID })
		if at < 0 || after.Columns[at].Kind != schema.KindGate {
			r.raise(ConcernPermission, "", "%q is no longer a gate, so cards pass it with no person", gate.Name)
		}
	}
	raised := map[schema.DefinitionName]bool{}
	for i, column := range after.Columns {
		name := column.AgentDefinition
		if !name.Valid() || raised[name] {
			continue
		}
		was, err := git.Lookup(s.fork, name.Path())
		if err != nil {
			return err
		}
		is, err := git.Lookup(s.head, name.Path())
		if err != nil {
			return err
		}
		if was != is || predecessors[i].AgentDefinition != name {
			raised[name] = true
			r.raise(ConcernApproval, "", "needs approval: %q runs a new or changed %s", column.Name, name.Path())
		}
	}
	return nil
}
