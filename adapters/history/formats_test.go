package history

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

// aiderLog is not a file, since editors strip the spaces that end its lines.
const aiderLog = "\n# aider chat started at 2026-03-01 10:00:00\n\n> Main model: m-1 with diff edit format  \n" +
	"\n#### Fix the race.  \n#### Then test.  \n\nLooking first.\n\n#### A heading\n> A quotation\n\n" +
	"> Tokens: 1.2k sent, 20 received. Cost: $0.25 message, $0.25 session.  \n> Applied edit to race.go  \n" +
	"\nIt is fixed.\n\n> Tokens: 12k sent, 2k cache write, 8k cache hit, 30 received.\nCost: $0.50 message, $0.75 session.  \n"

// samples holds the same conversation in each format of JSON lines.
func samples(t testing.TB) map[adapters.HistoryFormat]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.jsonl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	byFormat := map[adapters.HistoryFormat]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		byFormat[adapters.HistoryFormat(strings.TrimSuffix(filepath.Base(path), ".jsonl"))] = string(data)
	}
	return byFormat
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history")
	appendTo(t, path, text)
	return path
}

func appendTo(t *testing.T, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	check(t, err)
	_, err = file.WriteString(text)
	check(t, err)
	check(t, file.Close())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func update(t *testing.T, tail *Tail) Summary {
	t.Helper()
	summary, err := tail.Update()
	check(t, err)
	return summary
}

func TestEveryFormatReadsAlike(t *testing.T) {
	for format, text := range samples(t) {
		t.Run(string(format), func(t *testing.T) {
			among := func(formats ...adapters.HistoryFormat) bool { return slices.Contains(formats, format) }
			start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
			want := []Entry{
				{Role: RoleUser, Text: "Fix the race.", At: start},
				{Role: RoleAssistant, Text: "Looking first.", At: start.Add(5 * time.Second)},
				{Role: RoleTool, Tool: "shell", Text: "command: go test", Output: "ok", At: start.Add(5 * time.Second)},
				{Role: RoleAssistant, Text: "It is fixed.", At: start.Add(23 * time.Hour)},
			}
			summary := Summary{Recent: []string{"Looking first.", "It is fixed."}, UserMessages: []string{"Fix the race."}, Model: "m-1"}
			if !among("droid", "grok") {
				summary.Usage, summary.ContextTokens = schema.Usage{InputTokens: 150, CachedTokens: 100, OutputTokens: 50}, 180
			}
			if among("claude", "opencode") {
				summary.Usage.CostUSD = 0.75
			}
			if among("codex", "copilot", "kimi") {
				summary.ContextWindow = 1000
			}
			switch format {
			case "kimi":
				summary.Model = ""
			case "opencode":
				want[2].Text, want[2].Output = "", ""
			case "grok":
				for i := range want {
					want[i].At = time.Time{}
				}
			}

			path := fileOf(t, strings.ReplaceAll(text, "\n", "\n{\"torn\n[1]\n\x00\xff\n"))
			entries, err := Read(format, path)
			check(t, err)
			equal(t, entries, want)
			equal(t, update(t, Follow(format, path)), summary)

			replies, err := Replies(format, path)
			check(t, err)
			var total, secondDay schema.Usage
			for _, reply := range replies {
				total = total.Plus(reply.Usage)
				if reply.At.Day() == 2 {
					secondDay = secondDay.Plus(reply.Usage)
				}
			}
			equal(t, total, summary.Usage.Plus(schema.Usage{Turns: 1}))
			equal(t, secondDay.OutputTokens, min(total.OutputTokens, 30))
		})
	}
}

func TestAider(t *testing.T) {
	path := fileOf(t, aiderLog+"\n#### Thanks.  \n")
	entries, err := Read("aider", path)
	check(t, err)
	at := time.Date(2026, 3, 1, 10, 0, 0, 0, time.Local).UTC()
	equal(t, entries, []Entry{
		{Role: RoleUser, Text: "Fix the race.\nThen test.", At: at},
		{Role: RoleAssistant, Text: "Looking first.\n\n#### A heading\n> A quotation", At: at},
		{Role: RoleTool, Tool: "edit", Text: "race.go", At: at},
		{Role: RoleAssistant, Text: "It is fixed.", At: at},
		{Role: RoleUser, Text: "Thanks.", At: at},
	})
	summary := update(t, Follow("aider", path))
	equal(t, summary.Model, "m-1")
	equal(t, summary.Usage, schema.Usage{InputTokens: 5200, CachedTokens: 8000, OutputTokens: 50, CostUSD: 0.75})
}

func TestFailuresLastUntilTheNextTurn(t *testing.T) {
	codexError := func(info string) string {
		return `{"type":"event_msg","payload":{"type":"task_complete","turn_id":"t","error":{"message":"no","codex_error_info":` + info + `}}}`
	}
	claudeError := func(name string) string {
		return `{"type":"assistant","uuid":"t","isApiErrorMessage":true,"error":"` + name + `","message":{"content":[{"type":"text","text":"no"}]}}`
	}
	const claudePrompt = `{"type":"user","message":{"content":"Again."}}`
	for _, c := range []struct {
		format       adapters.HistoryFormat
		failed, next string
		kind         FailureKind
	}{
		{"codex", codexError(`"server_overloaded"`), `{"type":"event_msg","payload":{"type":"task_started"}}`, Overloaded},
		{"codex", codexError(`"usage_limit_exceeded"`), `{"type":"event_msg","payload":{"type":"user_message","message":"Again."}}`, UsageLimit},
		{"codex", codexError(`"internal_server_error"`), `{"type":"event_msg","payload":{"type":"turn_aborted"}}`, Other},
		{"codex", codexError(`{"http_connection_failed":{"http_status_code":503}}`), `{"type":"event_msg","payload":{"type":"task_complete"}}`, Other},
		{"claude", claudeError("rate_limit"), claudePrompt, UsageLimit},
		{"claude", claudeError("server_overloaded"), claudePrompt, Other},
		{"gemini", `{"id":"t","type":"error","content":"no"}`, `{"id":"u","type":"user","content":"Again."}`, Other},
		{"copilot", `{"id":"t","type":"session.error","data":{"message":"no"}}`, `{"type":"user.message","data":{"content":"Again."}}`, Other},
	} {
		path := fileOf(t, c.failed+"\n")
		tail := Follow(c.format, path)
		equal(t, update(t, tail), Summary{Failure: &Failure{Kind: c.kind, Message: "no", Turn: "t"}})
		appendTo(t, path, c.next+"\n")
		equal(t, update(t, tail).Failure, nil)
	}
}

func TestUserMessagesAreThoseOfTheLatestTurn(t *testing.T) {
	path := fileOf(t, samples(t)["claude"]+`{"type":"user","message":{"content":"<command-name>/review</command-name>\n<command-args>all</command-args>"}}
{"type":"user","message":{"content":"<local-command-stdout>injected</local-command-stdout>"}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"injected"}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"<task>Docs too.</task>"}}
{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}
`)
	equal(t, update(t, Follow("claude", path)).UserMessages, []string{"/review all", "<task>Docs too.</task>"})
}
