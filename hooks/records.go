package hooks

import (
	"context"
	"time"

	"kangentic/adapters/session"
	"kangentic/hooks/internal/records"
)

// LogLine is a line that a supervisor, or an automation that it set off, has logged.
type LogLine = records.LogLine

// Crash is a session that failed.
type Crash = records.Crash

// Footprint is what a live session's processes use.
type Footprint = records.Footprint

// SessionRef names a session of this clone: by its id or the start of it, or as a task's latest.
type SessionRef = records.SessionRef

// Handoff is what an agent needs in order to take over a task.
type Handoff = records.Handoff

// Passage is a place in a conversation that holds every word of a search.
type Passage = records.Passage

// SessionPointer is a session of this clone or of a teammate's.
type SessionPointer = records.SessionPointer

// Run is a line of the run log.
type Run = records.Run

// TranscriptQuery says which conversation to read, and how much of it.
type TranscriptQuery = records.TranscriptQuery

// Transcript is a session's conversation.
type Transcript = records.Transcript

// Grouping is what usage is totalled by.
type Grouping = records.Grouping

// Usage is totalled by task, agent or period. Periods are in local time, and weeks are ISO weeks.
const (
	ByTask  = records.ByTask
	ByAgent = records.ByAgent
	ByDay   = records.ByDay
	ByWeek  = records.ByWeek
	ByMonth = records.ByMonth
)

// Groupings lists the groupings.
func Groupings() []Grouping {
	return records.Groupings()
}

// UsageQuery says which usage to total. An empty Task is all of them, and a zero Since all time.
type UsageQuery = records.UsageQuery

// UsageReport has a row for each group that used anything: periods in order, and otherwise the most tokens first.
type UsageReport = records.UsageReport

// UsageRow is one group's total.
type UsageRow = records.UsageRow

// SupervisorLogs returns the logs of a task's sessions, or with no name of all, the latest session's last.
func (p *Project) SupervisorLogs(ctx context.Context, name string) ([]LogLine, error) {
	return p.rooms.Records.SupervisorLogs(ctx, name)
}

// Crashes returns the sessions that have failed since a time and were not resumed, oldest first.
func (p *Project) Crashes(ctx context.Context, since time.Time) ([]Crash, error) {
	return p.rooms.Records.Crashes(ctx, since)
}

// Footprints measures the live sessions.
func (p *Project) Footprints(ctx context.Context) ([]Footprint, error) {
	return p.rooms.Records.Footprints(ctx)
}

// Timeline returns a session and its changes of state.
func (p *Project) Timeline(ctx context.Context, ref SessionRef) (session.Record, []session.Change, error) {
	return p.rooms.Records.Timeline(ctx, ref)
}

// Handoff describes the latest session of a task that is not the caller's own.
func (p *Project) Handoff(ctx context.Context, name string) (Handoff, error) {
	return p.rooms.Records.Handoff(ctx, name)
}

// SearchTranscripts returns up to limit passages from this clone's sessions, the latest first.
func (p *Project) SearchTranscripts(ctx context.Context, name, query string, limit int) ([]Passage, error) {
	return p.rooms.Records.SearchTranscripts(ctx, name, query, limit)
}

// Sessions returns the sessions of a task, or with no name of all tasks, oldest first.
func (p *Project) Sessions(ctx context.Context, name string) ([]SessionPointer, error) {
	return p.rooms.Records.List(ctx, name)
}

// Runs returns what rows did in this clone, for a task or with no name for all, oldest first.
func (p *Project) Runs(ctx context.Context, name string) ([]Run, error) {
	return p.rooms.Records.Runs(ctx, name)
}

// Transcript reads the history that a task's agent keeps.
func (p *Project) Transcript(ctx context.Context, query TranscriptQuery) (Transcript, error) {
	return p.rooms.Records.Transcript(ctx, query)
}

// Usage totals the sessions of this clone and of teammates.
func (p *Project) Usage(ctx context.Context, query UsageQuery) (UsageReport, error) {
	return p.rooms.Records.Usage(ctx, query)
}
