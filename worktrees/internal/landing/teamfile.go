package landing

import (
	"bytes"
	"errors"
	"slices"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// checkTeamFile refuses a commit that leaves the checks unreadable, since nothing could land or be reverted after it.
// New checks have not run on the commit, so it says that.
func (l *Lander) checkTeamFile(onto, commit repo.Hash) error {
	name := l.Git.Home().Board().LayoutFile()
	before, errBefore := l.Git.ReadFile(onto, name, schema.MaxLayoutBytes)
	old, errOld := checksIn(before)
	if errBefore != nil || errOld != nil {
		return nil //nolint:nilerr // that is not this change's doing
	}
	after, err := l.Git.ReadFile(commit, name, schema.MaxLayoutBytes)
	if err == nil && bytes.Equal(before, after) {
		return nil
	}
	var checks []schema.Check
	if err == nil {
		checks, err = checksIn(after)
	}
	if err != nil {
		return schema.Conflict.Errorf("", "it would leave the team's checks unreadable (%v), so %s is untouched; "+
			"mend %s on the task's branch", err, l.Base, name)
	}
	if !slices.Equal(old, checks) {
		l.Notify.Warnf("the work changes the checks in %s; it is judged by those in force, and the new ones do not run", name)
	}
	return nil
}

func checksIn(teamFile []byte) ([]schema.Check, error) {
	layout, _, err := schema.ReadLayout(teamFile, nil)
	if cause := layout.ChecksUnreadable; cause != nil {
		return nil, errors.New(cause.String())
	}
	return layout.Checks, err
}
