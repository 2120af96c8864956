package session

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kangentic/schema"
)

func TestRecordsWithNoCauseAreUpgradedAsTheyAreRead(t *testing.T) {
	const process = `"process":{"command":["serve"]},`
	for _, c := range []struct {
		fields string
		cause  Cause
		reason string
	}{
		{`"state":"suspended","reason":"its workflow was paused"`, CauseWorkflowPaused, "its workflow was paused"},
		{`"state":"failed","reason":"its workflow was paused"`, "", "its workflow was paused"},
		{`"state":"suspended","reason":"paused"`, "", "paused"},
		{`"state":"idle","reason":"the turn failed"`, CauseUnanswered, "the turn failed"},
		{`"state":"idle","reason":"the turn failed","cause":"newer"`, "newer", "the turn failed"},
		{`"state":"idle"`, "", ""},
		{`"state":"failed","exitCode":3,"reason":"the agent exited with code 3"`, "", "the agent exited with code 3"},
		{process + `"state":"failed","exitCode":3,"reason":"the agent exited with code 3"`, "", "it exited with code 3"},
		{process + `"state":"failed","exitCode":3`, "", "it exited with code 3"},
		{process + `"state":"exited","exitCode":0`, "", "it exited with code 0"},
		{process + `"state":"suspended","paused":true`, "", ""},
	} {
		stored := fmt.Sprintf(`{"id":"0","task":%q,%s}`, schema.NewTaskID(), c.fields)
		path := filepath.Join(t.TempDir(), "latest.json")
		if err := os.WriteFile(path, []byte(stored), privateFile); err != nil {
			t.Fatal(err)
		}
		state, _, err := load(path)
		if err != nil {
			t.Fatal(err)
		}
		answer, err := readReply(json.NewDecoder(strings.NewReader(`{"record":` + stored + `}`)))
		if err != nil {
			t.Fatal(err)
		}
		for source, record := range map[string]Record{"file": state.Record, "supervisor": *answer.Record} {
			if record.Cause != c.cause || record.Reason != c.reason {
				t.Errorf("%s from a %s: cause %q, reason %q", c.fields, source, record.Cause, record.Reason)
			}
		}
	}
}

func TestAStopTellsAnOlderSupervisorItsCauseInWords(t *testing.T) {
	if req := (StopOptions{Cause: CauseWorkflowPaused}).request(); req.Text != "its workflow was paused" {
		t.Errorf("the reason is %q", req.Text)
	}
}
