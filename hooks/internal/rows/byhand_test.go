package rows_test

import (
	"slices"
	"testing"

	"kangentic/gitboard/repo/gittest"
	"kangentic/hooks/internal/automation"
	"kangentic/hooks/internal/roomtest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const (
	work = `{"name": "Work", "autoSpawn": false, "automations": {"onTurnEnd": [
		{"name": "On", "type": "move_to_column", "targetColumn": "Review", "filter": {"labels": ["never"]}}]}}`
	review = `{"name": "Review", "autoSpawn": false, "automations": {"onEnter": [
		{"name": "Urgent", "type": "notify", "filter": {"labels": ["urgent"]}},
		{"name": "Once", "type": "notify", "maxRuns": 1}]}}`
)

func wantOutcomes(t *testing.T, got []automation.Status, want ...automation.Status) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the row's runs are %v, want %v", got, want)
	}
}

func TestRowRunByHandPassesOverOnlyItsOwnGuards(t *testing.T) {
	p := roomtest.New(t, work, review)
	id := p.Add("Task", "Work")

	for range 2 {
		_, err := p.Person.Rows.RunByHand(t.Context(), string(id), "On", "")
		roomtest.Must(t, err)
		p.WantCard(id, "Review", roomtest.WithoutAgent)
		roomtest.Must(t, p.Move(id, "Work"))
	}

	wantOutcomes(t, p.Outcomes(id, "On"), automation.Succeeded, automation.Succeeded)
	wantOutcomes(t, p.Outcomes(id, "Urgent"), automation.Skipped, automation.Skipped)
	wantOutcomes(t, p.Outcomes(id, "Once"), automation.Succeeded, automation.Skipped)
}

func TestRunByHandDoesNotCountTowardsMaxRuns(t *testing.T) {
	p := roomtest.New(t, work, review)
	id := p.Add("Task", "Work")

	_, err := p.Person.Rows.RunByHand(t.Context(), string(id), "Once", "")
	roomtest.Must(t, err)
	roomtest.Must(t, p.Move(id, "Review"))

	wantOutcomes(t, p.Outcomes(id, "Once"), automation.Succeeded, automation.Succeeded)
}
