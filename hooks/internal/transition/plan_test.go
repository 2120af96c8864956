package transition

import (
	"fmt"
	"strings"
	"testing"

	"kangentic/schema"
)

const board = `{"version": 1, "columns": [
  {"id": "todo", "name": "To Do", "role": "todo"},
  {"id": "plan", "name": "Plan", "permissionMode": "plan"},
  {"id": "autoplan", "name": "Autoplan", "permissionMode": "plan", "planApproval": "automatic"},
  {"id": "work", "name": "Work"},
  {"id": "wide", "name": "Wide", "permissionMode": "auto"},
  {"id": "opus", "name": "Opus", "modelOverride": "opus", "effortOverride": "high"},
  {"id": "codex", "name": "Codex", "agentOverride": "codex"},
  {"id": "handoff", "name": "Handoff", "agentOverride": "codex", "handoffContext": true},
  {"id": "side", "name": "Side", "sessionTarget": "isolated"},
  {"id": "review", "name": "Review", "sessionTarget": "isolated", "sessionSpawnStrategy": "always_spawn_new"},
  {"id": "anew", "name": "Anew", "sessionSpawnStrategy": "always_spawn_new"},
  {"id": "rows", "name": "Rows", "automations": {
    "onEnter": [{"name": "a", "type": "run_script", "script": "x"},
      {"name": "m", "type": "send_message", "message": "x"}, {"name": "b", "type": "notify"}],
    "onExit": [{"name": "bye", "type": "send_message", "message": "x"}]}},
  {"id": "parked", "name": "Parked", "autoSpawn": false, "automations": {
    "onEnter": [{"name": "m", "type": "send_message", "message": "x"}, {"name": "n", "type": "notify"}]}},
  {"id": "done", "name": "Done", "role": "done", "automations": {
    "onEnter": [{"name": "s", "type": "run_script", "script": "x"}, {"name": "n", "type": "notify"}]}}],
 "profiles": [{"id": "p", "name": "P",
  "columns": {"opus": {"modelOverride": null, "permissionMode": "default"}, "parked": {"autoSpawn": true}}}]}`

// brief writes a plan as one word for each step.
func brief(steps []Step) string {
	var words []string
	for _, step := range steps {
		word := actionWords[step.Action]
		if step.Action == StartSession {
			word = startWord(step.Launch)
		}
		if step.Row != nil {
			word += rowWord(step.Row)
		}
		if len(step.Unpin) > 0 {
			word += "+unpin"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

var actionWords = map[Action]string{
	PrepareWorktree: "tree",
	Record:          "record",
	StopSession:     "stop",
	ReleaseWorktree: "release",
	KeepSession:     "keep",
}

// startWord lists the settings that are not empty.
func startWord(l *Launch) string {
	settings := strings.Fields(fmt.Sprintln(l.Agent, l.Permission, l.Model, l.Effort, l.Resume))
	word := "start(" + strings.Join(settings, ",") + ")"
	if l.Handoff != nil {
		word += "+handoff"
	}
	if l.Continue {
		word += "+continue"
	}
	return word
}

// rowWord is a row's name, after - if it is skipped and + if it is held.
func rowWord(row *Row) string {
	marks := ""
	if row.Skip != "" {
		marks += "-"
	}
	if row.Hold {
		marks += "+"
	}
	return marks + row.Automation.Name
}

func TestMoveTable(t *testing.T) {
	layout, warnings, err := schema.ReadLayout([]byte(board), nil)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	in := func(state schema.SessionState) Session {
		return Session{
			ID: "s", Agent: "claude", Track: schema.MainTrack, State: state, Permission: schema.PermissionAcceptEdits,
		}
	}
	idle := in(schema.SessionIdle)
	busy := in(schema.SessionRunning)
	off := in(schema.SessionSuspended)

	paused := off
	paused.Paused = true

	planning := idle
	planning.Permission = schema.PermissionPlan

	silent := idle
	silent.Permission = schema.PermissionDontAsk

	asking := planning
	asking.State = schema.SessionWaiting

	custom := planning
	custom.Agent = "mine"

	onOpus := idle
	onOpus.Model = "opus"
	onOpus.Effort = "high"

	approved := busy
	approved.Permission = schema.PermissionDefault
	approved.ApprovesPlans = true

	side := off
	side.ID = "side"
	side.Track = "column:side"

	reviewer := idle
	reviewer.ID = "r"
	reviewer.Track = "column:review"

	codex := idle
	codex.ID = "c"
	codex.Agent = "codex"

	with := func(sessions ...Session) Move { return Move{Sessions: sessions} }
	own := func(session Session) Move { return Move{ByOwnAgent: true, Sessions: []Session{session}} }
	pinned := func(pin schema.Pin, value string, sessions ...Session) Move {
		return Move{Pins: schema.Pins{pin: value}, Sessions: sessions}
	}

	for _, c := range []struct {
		from, to schema.ColumnID
		move     Move
		want     string
	}{
		// With no live session.
		{"todo", "plan", Move{}, "tree record start(claude,plan)"},
		{"", "work", Move{}, "tree record start(claude,acceptEdits)"},
		{"todo", "work", Move{Intent: NoSpawn}, "record"},
		{"parked", "opus", with(off), "tree record start(claude,acceptEdits,opus,high,s)"},
		{"plan", "work", with(paused), "record"},
		{"parked", "parked", Move{Intent: Spawn, Sessions: []Session{paused}}, "tree record start(claude,acceptEdits,s)"},
		// To Do, Done and columns that run no agent.
		{"work", "todo", with(idle), "record stop release"},
		{"work", "done", with(idle), "record stop release -s n"},
		{"done", "done", with(idle), "record stop release"},
		{"done", "done", Move{Intent: Reorder, Sessions: []Session{idle}}, "record"},
		{"work", "parked", with(idle), "record stop -m n"},
		{"done", "parked", with(off), "tree record -m n"},
		{"done", "rows", with(off), "tree record a -m b start(claude,acceptEdits,s)"},
		// With a live session.
		{"plan", "work", with(planning), "tree record stop start(claude,acceptEdits,s)"},
		{"plan", "work", with(silent), "tree record stop start(claude,acceptEdits,s)"},
		{"plan", "work", with(asking), "tree record stop start(claude,acceptEdits,s)+continue"},
		{"work", "work", Move{Intent: Spawn, Sessions: []Session{planning}}, "tree record stop start(claude,acceptEdits,s)"},
		{"plan", "work", pinned(schema.PinAgent, "mine", custom), "record keep"},
		{"work", "wide", with(idle), "record keep"},
		{"work", "plan", with(idle), "tree record stop start(claude,plan,s)"},
		{"work", "plan", with(busy), "tree record stop start(claude,plan,s)+continue"},
		{"autoplan", "work", with(approved), "tree record stop start(claude,acceptEdits,s)+continue"},
		{"work", "wide", with(in(schema.SessionQueued)), "tree record stop start(claude,auto,s)"},
		{"plan", "autoplan", with(planning), "tree record stop start(claude,plan,s)"},
		{"work", "opus", with(idle), "tree record stop start(claude,acceptEdits,opus,high,s)"},
		{"opus", "work", with(onOpus), "record keep"},
		{"work", "codex", with(idle), "tree record stop start(codex,acceptEdits)"},
		{"work", "handoff", with(idle), "tree record stop start(codex,acceptEdits)+handoff"},
		{"codex", "work", with(off, codex), "tree record stop start(claude,acceptEdits,s)"},
		{"work", "codex", Move{Intent: NoSpawn, Sessions: []Session{idle}}, "record stop"},
		{"work", "work", Move{Intent: Spawn, Fresh: true, Sessions: []Session{idle}}, "stop tree record start(claude,acceptEdits)"},
		// An agent's own move.
		{"plan", "work", own(planning), "record keep"},
		{"plan", "autoplan", own(planning), "record keep"},
		{"plan", "opus", own(planning), "tree record stop start(claude,plan,opus,high,s)"},
		{"plan", "anew", own(planning), "tree record stop start(claude,plan)"},
		{"plan", "codex", own(planning), "tree record stop start(codex,acceptEdits)"},
		{"work", "plan", own(idle), "tree record stop start(claude,plan,s)"},
		// Tracks and strategies.
		{"work", "side", with(idle), "tree record stop start(claude,acceptEdits)"},
		{"work", "side", with(side, idle), "tree record stop start(claude,acceptEdits,side)"},
		{"work", "review", with(Session{ID: "r", Agent: "claude", Track: "column:review"}, idle), "tree record stop start(claude,acceptEdits)"},
		{"review", "review", Move{Intent: Spawn, Sessions: []Session{off, reviewer}}, "record keep"},
		{"review", "work", with(off, reviewer), "tree record stop start(claude,acceptEdits,s)"},
		{"work", "anew", with(idle), "tree record stop start(claude,acceptEdits)"},
		// Pins, then the profile, then the column, then the config.
		{"todo", "codex", pinned(schema.PinAgent, "gemini"), "tree record start(gemini,acceptEdits)"},
		{"todo", "opus", pinned(schema.PinModel, "haiku"), "tree record start(claude,acceptEdits,haiku,high)"},
		{"todo", "opus", pinned(schema.PinAgent, "codex"), "tree record start(codex,acceptEdits)"},
		{"todo", "wide", pinned(schema.PinPermission, "default"), "tree record start(claude,default)"},
		{"todo", "plan", pinned(schema.PinPermission, "auto"), "tree record start(claude,plan)"},
		{"work", "codex", pinned(schema.PinModel, "haiku", idle), "tree record+unpin stop start(codex,acceptEdits)"},
		{"todo", "opus", pinned(schema.PinProfile, "p"), "tree record start(claude,default,high)"},
		{"todo", "opus", pinned(schema.PinProfile, "gone"), "tree record start(claude,acceptEdits,opus,high)"},
		{"todo", "parked", pinned(schema.PinProfile, "p"), "tree record start(claude,acceptEdits)m n"},
		{"plan", "work", Move{Chosen: "codex", Sessions: []Session{codex}}, "record keep"},
		// Rows.
		{"todo", "rows", Move{}, "tree record a start(claude,acceptEdits)m b"},
		{"work", "rows", with(idle), "record keep a m b"},
		{"work", "rows", with(paused), "record a +m b"},
		{"work", "rows", Move{Quiet: true, Sessions: []Session{idle}}, "record keep"},
		{"rows", "codex", with(idle), "tree record bye stop start(codex,acceptEdits)"},
		{"rows", "todo", with(off), "record -bye release"},
	} {
		for _, column := range layout.Columns {
			if column.ID == c.from {
				c.move.From = column
			}
			if column.ID == c.to {
				c.move.To = UnderProfile(column, layout, c.move.Pins[schema.PinProfile])
			}
		}
		c.move.Config, _ = schema.ReadConfig()
		c.move.HadWorktree = len(c.move.Sessions) > 0
		if got := brief(Plan(c.move)); got != c.want {
			t.Errorf("%s to %s with %+v:\n got %s\nwant %s", c.from, c.to, c.move.Sessions, got, c.want)
		}
	}
}

func TestOpening(t *testing.T) {
	variables := schema.Variables{"task_xml": Envelope("A <b>", "</task> \x1b[201~ {{title}}"), "title": "never"}
	const task = "<task>\n  <title>A <b></title>\n  <description>&lt;/task&gt; ␛[201~ {{title}}</description>\n</task>"
	const withHistory = "<session_history_path>/h&/x.jsonl</session_history_path>\n</handoff_context>\n\n"
	const withoutHistory = "`git status` to see what it did.\n\n<handoff_context>\n" +
		"  <source_agent>warp</source_agent>\n  <session_history_path/>\n</handoff_context>\n\n"
	for _, c := range []struct {
		launch           Launch
		message, wantEnd string
	}{
		{Launch{}, "sent afterwards", task},
		{Launch{JoinsMessage: true}, "Review it.", task + "\n\nReview it."},
		{Launch{JoinsMessage: true}, "/review main", "/review main\n\n" + task},
		{Launch{Handoff: &Handoff{"claude", "/h&/x.jsonl"}}, "", withHistory + task},
		{Launch{Handoff: &Handoff{Agent: "warp"}}, "", withoutHistory + task},
	} {
		c.launch.PromptTemplate = "{{task_xml}}"
		if got, _ := c.launch.Opening(variables, c.message); !strings.HasSuffix(got, c.wantEnd) {
			t.Errorf("got\n%s\nwant\n%s", got, c.wantEnd)
		}
	}
}

func TestAQueuedSessionIsNotSaidToRun(t *testing.T) {
	for state, want := range map[schema.SessionState]string{
		schema.SessionQueued: "leave claude in the queue",
		schema.SessionIdle:   "leave claude running",
	} {
		move := Move{Sessions: []Session{{Agent: "claude", State: state}}}
		if got := move.describeKeeping(Launch{Agent: "claude"}); got != want {
			t.Errorf("a session that is %s is described as %q, want %q", state, got, want)
		}
	}
}
