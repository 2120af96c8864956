package records

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"kangentic/adapters/history"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/schema"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestSharesOfUsageAddUpToTheTotal(t *testing.T) {
	morning := noon.Add(-3 * time.Hour)
	used := func(at time.Time, tokens int64) history.Reply {
		return history.Reply{At: at, Usage: schema.Usage{OutputTokens: tokens}}
	}
	for _, c := range []struct {
		name          string
		replies, want []history.Reply
	}{
		{"no history", nil, []history.Reply{used(noon, 100)}},
		{"too little", []history.Reply{used(morning, 30)}, []history.Reply{used(morning, 30), used(noon, 70)}},
		{"no date", []history.Reply{used(time.Time{}, 30)}, []history.Reply{used(noon, 100)}},
		{
			"too much",
			[]history.Reply{used(morning, 80), used(morning, 80)},
			[]history.Reply{used(morning, 80), used(morning, 20), used(noon, 0)},
		},
	} {
		got := splitUsage(schema.Usage{OutputTokens: 100}, noon, c.replies)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestOnlyAFreshAnswerIsAddedToATranscript(t *testing.T) {
	for _, c := range []struct {
		name  string
		last  history.Entry
		cause session.Cause
		age   time.Duration
		want  bool
	}{
		{"not written yet", history.Entry{Role: history.RoleUser}, "", time.Second, true},
		{"written", history.Entry{Role: history.RoleAssistant}, "", time.Second, false},
		{"unanswered", history.Entry{Role: history.RoleUser}, session.CauseUnanswered, time.Second, false},
		{"long ago", history.Entry{Role: history.RoleTool}, "", time.Minute, false},
	} {
		record := session.Record{State: schema.SessionIdle, Cause: c.cause, LastMessage: "Done.", UpdatedAt: noon}
		if got := lacksLastReply([]history.Entry{c.last}, record, noon.Add(c.age)); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

type failingBoard struct{ err error }

func (b failingBoard) View(context.Context, func(*gitboard.Board) error) error { return b.err }

func TestAHandoffForAnUnknownTaskSaysOnlyThat(t *testing.T) {
	unknown := errors.New("no such task")
	s := &Service{Board: failingBoard{unknown}}
	_, err := s.Handoff(t.Context(), "nope")
	if err == nil || err.Error() != unknown.Error() {
		t.Errorf("got %v", err)
	}
}

func TestAdviceToStartAnAgentCarriesItsAction(t *testing.T) {
	for want, task := range map[string]Task{
		"kangentic resume k3f9": {Short: "k3f9"},
		"kangentic retry k3f9":  {Short: "k3f9", blocked: true},
	} {
		next := schema.ActionsOf(schema.Errorf("%s", task.HowToStart(schema.OpResume, "continues it")))
		if len(next) != 1 || next[0].Command() != want {
			t.Errorf("got %v, want %s", next, want)
		}
	}
}
