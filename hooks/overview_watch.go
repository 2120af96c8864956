package hooks

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"kangentic/gitboard/notes"
	"kangentic/gitboard/repo"
	"kangentic/hooks/internal/automation"
)

// Lookout takes Overviews, and sleeps between them until one would differ. It is for one goroutine.
type Lookout struct{ files *fileWatch }

// NewLookout returns one whose Wait also ends on a value from wake.
func NewLookout(wake <-chan struct{}) (*Lookout, error) {
	files, err := watchFiles()
	if err != nil {
		return nil, err
	}
	files.wake = wake
	return &Lookout{files}, nil
}

// Close stops watching.
func (l *Lookout) Close() { l.files.close() }

// Wait returns when something that the last Look read has changed. It reports false if ctx ends first.
func (l *Lookout) Wait(ctx context.Context) bool { return l.files.wait(ctx) }

// Look opens the project afresh, since a pull may have changed anything.
func (l *Lookout) Look(ctx context.Context, options Options, from Viewpoint) (Overview, error) {
	p, err := Open(ctx, options)
	if err != nil {
		return Overview{}, err
	}
	defer p.Close()
	if err := l.follow(p, from); err != nil {
		return Overview{}, err
	}
	for _, warning := range p.layout.Warnings {
		p.notify("warning: " + warning.String())
	}
	overview, err := p.overview(ctx, from)
	if err == nil && from.Everywhere {
		overview.Sessions, err = AllSessions(ctx, p.notify)
	}
	return overview, err
}

func (l *Lookout) follow(p *Project, from Viewpoint) error {
	l.files.takeNames() // an Overview needs none
	ref := func(name repo.Ref) string { return filepath.Join(p.repo.CommonDir, string(name)) }
	upstream, _ := p.repo.Upstream(p.layout.Branch)
	files := []string{string(automation.Inbox(p.repo.StateDir())), ref(notes.Ref), ref(notes.FetchedRef(upstream.Remote))}
	folders := []string{p.shiftsDir(), filepath.Dir(p.requestPath(""))}
	if from.Everywhere {
		known, _ := knownProjects() // AllSessions reports a failure
		folders = append(folders, projectsDir())
		for _, commonDir := range known {
			if inputs, err := sessionsIn(commonDir).Inputs(); err == nil {
				folders = append(folders, inputs.Roll)
				files = slices.AppendSeq(files, maps.Values(inputs.Records))
			}
		}
	}
	l.files.open = folders
	_, err := p.followInputs(l.files, files...)
	return err
}
