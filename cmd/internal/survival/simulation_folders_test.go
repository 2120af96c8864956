//go:build unix

package survival

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
)

// maxClones keeps each clone busy enough for its steps to meet.
const maxClones = 5

func (s *simulation) setClockBack(months int) {
	s.monthsLeft = months
	s.env = append(s.env, fmt.Sprint(monthsAgo, "=", months)) // the last value of a name counts
}

// startNextMonth makes new change files go to a new folder.
func (p *person) startNextMonth() {
	if p.sim.monthsLeft > 0 {
		p.sim.setClockBack(p.sim.monthsLeft - 1)
		p.sim.history = append(p.sim.history, "# the next month begins")
	}
}

func (p *person) moveFolder() {
	moved := filepath.Join(p.root, p.unique("moved"))
	check(p.t, os.Rename(p.dir, moved))
	p.dir = moved
	p.sim.history = append(p.sim.history, "# "+p.name+" moves the folder")
}

// copyFolder leaves two clones that hold the same unshared changes, and both go on.
func (p *person) copyFolder() {
	if len(p.sim.people) == maxClones {
		return
	}
	name := p.unique("copy")
	p.run("cp -R . ../" + name)
	twin := &person{clone: p.folder(name), sim: p.sim, branch: p.branch, seen: maps.Clone(p.seen), own: maps.Clone(p.own)}
	twin.run("git update-index --refresh") // the copied files have new times
	twin.run("git config user.name " + name)
	p.sim.people = append(p.sim.people, twin)
}
