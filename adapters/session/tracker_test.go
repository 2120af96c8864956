package session

import (
	"strings"
	"testing"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

func TestTracker(t *testing.T) {
	for _, c := range []struct {
		hooks   bool
		prompt  promptState
		story   string
		want    schema.SessionState
		canType bool
	}{
		{true, promptInArguments, "started rest 5s", schema.SessionStarting, false},
		{true, promptInArguments, "rest 1h", schema.SessionWaiting, false},
		{true, promptInArguments, "dialog 1s", schema.SessionWaiting, false},
		{true, promptInArguments, "dialog 1s rest 1s", schema.SessionStarting, false},
		{true, promptInArguments, "busy 3s rest 3s", schema.SessionIdle, true},
		{true, noPrompt, "rest 1s", schema.SessionIdle, true},
		{true, noPrompt, "started output 3s", schema.SessionIdle, true},
		{true, noPrompt, "output 1h", schema.SessionWaiting, false},
		{true, promptInArguments, "submitted busy 1s rest 1s", schema.SessionRunning, false},
		{true, promptInArguments, "submitted busy 1s rest 3s", schema.SessionIdle, true},
		{true, promptInArguments, "submitted rest 20s", schema.SessionRunning, false},
		{true, promptInArguments, "submitted rest 31s", schema.SessionIdle, true},
		{true, promptInArguments, "submitted busy 1h", schema.SessionRunning, false},
		{true, promptInArguments, "submitted busy 1s dialog 1h", schema.SessionWaiting, false},
		{true, promptInArguments, "submitted busy 1s output 1h", schema.SessionWaiting, false},
		{true, promptInArguments, "submitted busy 5s asking 1s", schema.SessionWaiting, false},
		{true, promptInArguments, "submitted busy asking output 1h", schema.SessionWaiting, false},
		{true, promptInArguments, "submitted busy asking dialog 9s busy 3s", schema.SessionRunning, false},
		{true, promptInArguments, "submitted busy asking dialog 9s rest 3s", schema.SessionIdle, true},
		{true, promptInArguments, "submitted rest aborted working", schema.SessionIdle, true},
		{true, promptInArguments, "submitted answered busy 9s", schema.SessionIdle, false},
		{true, promptInArguments, "submitted answered dialog", schema.SessionIdle, false},
		{true, promptInArguments, "submitted answered dialog 1s rest 1s", schema.SessionIdle, true},
		{false, promptInArguments, "output 20s", schema.SessionRunning, true},
		{false, promptInArguments, "output 31s", schema.SessionIdle, true},
		{false, promptInArguments, "31s output", schema.SessionRunning, true},
		{false, promptInArguments, "working 1h", schema.SessionRunning, true},
		{false, promptInArguments, "answered output 1s", schema.SessionIdle, true},
		{false, promptInArguments, "asking 1h", schema.SessionWaiting, false},
		{false, noPrompt, "output 1s", schema.SessionIdle, true},
		{false, promptInArguments, "dialog 1h", schema.SessionWaiting, false},
		{false, promptInArguments, "dialog 1s output", schema.SessionRunning, true},
		{false, promptInArguments, "output rest 3s", schema.SessionIdle, true},
		{false, promptToType, "output 1h", schema.SessionStarting, true},
	} {
		tracker := tell(t, newTracker(c.hooks, c.prompt, false, time.Unix(1e9, 0)), c.story)
		if obstacle := tracker.obstacle(message{midTurn: !c.hooks}); tracker.state != c.want || (obstacle == "") != c.canType {
			t.Errorf("%q: %s with obstacle %q, want %s", c.story, tracker.state, obstacle, c.want)
		}
	}
}

func TestADialogThatAHookMayAnswerWaitsForIt(t *testing.T) {
	for story, want := range map[string]schema.SessionState{
		"submitted busy dialog 5s":        schema.SessionRunning,
		"submitted busy dialog 9s":        schema.SessionWaiting,
		"submitted busy dialog 1s asking": schema.SessionWaiting,
		"submitted answered dialog 1s":    schema.SessionWaiting,
	} {
		tracker := newTracker(true, promptInArguments, false, time.Unix(1e9, 0))
		tracker.releases = true
		if tracker := tell(t, tracker, story); tracker.state != want || tracker.obstacle(message{midTurn: true}) == "" {
			t.Errorf("%q: %s with obstacle %q, want %s and an obstacle", story, tracker.state, tracker.obstacle(message{midTurn: true}), want)
		}
	}
}

func TestWhichTurnsEndWithAnAnswer(t *testing.T) {
	for story, want := range map[string]bool{
		"submitted busy answered rest 1s":                              true,
		"submitted busy answered rest 100ms":                           false,
		"submitted busy answered 9s":                                   false,
		"submitted busy answered working rest 1s":                      false,
		"submitted busy aborted rest 1s":                               false,
		"submitted busy failed rest 1s":                                false,
		"submitted busy 1s rest 1h":                                    false,
		"submitted busy submitted answered rest 1s":                    true,
		"submitted busy submitted answered 9s rest 1s":                 true,
		"submitted busy submitted answered wentOn 1s rest 9s":          false,
		"submitted busy submitted answered wentOn 1s answered rest 1s": true,
	} {
		begun := newTracker(true, promptInArguments, false, time.Unix(1e9, 0))
		begun.midTurn = true
		if tracker := tell(t, begun, story); tracker.answerSettled(tracker.at) != want {
			t.Errorf("%q: want %v, got %+v", story, want, tracker)
		}
	}
}

func TestTheWordsOfAReportedWaitDecideNothing(t *testing.T) {
	at := time.Unix(1e9, 0)
	for _, text := range []string{reasonDialog, reasonStalled} {
		tracker := newTracker(false, promptInArguments, false, at)
		tracker.report(adapters.Event{Kind: adapters.EventAsking, Text: text}, at)
		tracker.observe(adapters.LookUnknown, at, at.Add(time.Minute))
		if tracker.state != schema.SessionWaiting || tracker.obstacle(message{midTurn: true}) == "" {
			t.Errorf("%q: %s, want a wait that holds messages back", text, tracker.state)
		}
	}
}

type told struct {
	tracker
	at time.Time
}

// tell plays a story, whose words are looks, events, and lengths of time in which nothing happens.
func tell(t *testing.T, tracker tracker, story string) told {
	looks := map[string]adapters.Look{
		"output": adapters.LookUnknown, "busy": adapters.LookBusy, "dialog": adapters.LookAsking, "rest": adapters.LookResting,
	}
	var look adapters.Look
	var output time.Time
	at := tracker.launched
	next := tracker.observe(look, output, at)
	for word := range strings.FieldsSeq(story) {
		if length, err := time.ParseDuration(word); err == nil {
			end := at.Add(length)
			for next > 0 && !at.Add(next).After(end) { // it looks again only when it asked to
				at = at.Add(next)
				next = tracker.observe(look, output, at)
			}
			at = end
			if length == time.Hour && next != 0 {
				t.Errorf("%q: still polling after an hour", story)
			}
			continue
		}
		if shown, ok := looks[word]; ok {
			look, output = shown, at
		} else if word == "wentOn" {
			tracker.wentOn = true
		} else {
			if word == "submitted" {
				tracker.prompted(at)
			}
			tracker.report(adapters.Event{Kind: adapters.EventKind(word), Text: "why"}, at)
		}
		next = tracker.observe(look, output, at)
	}
	return told{tracker, at}
}
