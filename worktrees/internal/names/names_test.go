package names_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kangentic/schema"
	"kangentic/worktrees/internal/names"
)

const task = "k3f9x2ab"

func TestTitlesInAnyScript(t *testing.T) {
	for _, c := range []struct{ title, branch, folder string }{
		{"Überprüfung", "uberprufung", "uberprufung"},
		{"U\u0308berpru\u0308fung", "uberprufung", "uberprufung"},
		{"Größe ändern", "grosse-andern", "grosse-andern"},
		{"Łódź, İzmir, Århus", "lodz-izmir-arhus", "lodz-izmir-arhus"},
		{"Sửa lỗi đăng nhập", "sua-loi-dang-nhap", "sua-loi-dang-nhap"},
		{"Новый вход в API", "новый-вход-в-api", "api"},
		{"ログインを直す", "ログインを直す", "task"},
		{"로그인 수정", "로그인-수정", "task"},
		{"हिंदी खोज", "हिंदी-खोज", "task"},
		{"Ｆｕｌｌ ﬁx", "full-fix", "full-fix"},
		{"❤️ 🎉", "task", "task"},
		{"Über\u00adprüfung \u202eab", "uberprufung-ab", "uberprufung-ab"},
		{strings.Repeat("語", 30), strings.Repeat("語", 20), "task"},
	} {
		branch := names.Branch("", names.Facts{Task: task, Title: c.title})
		if string(branch) != c.branch+"-"+task {
			t.Errorf("%q: the branch is %q, want %q", c.title, branch, c.branch)
		}
		if folder := names.Folder(c.title, task); folder != c.folder+"-"+task {
			t.Errorf("%q: the folder is %q, want %q", c.title, folder, c.folder)
		}
	}
}

func TestTemplates(t *testing.T) {
	facts := names.Facts{Task: task, Title: "Fix it", User: "Zoë O'Neil"}
	for template, want := range map[string]schema.Branch{
		"feature/{{taskId}}-{{slug}}":      "feature/k3f9x2ab-fix-it",
		"{{user}}/{{slug}}":                "zoe-o-neil/fix-it-k3f9x2ab",
		"{{label}}/{{slug}}":               "fix-it-k3f9x2ab",
		"a-{{label}}-b/{{label}}-{{slug}}": "a-b/fix-it-k3f9x2ab",
		"agents/":                          "agents/k3f9x2ab",
	} {
		if got := names.Branch(template, facts); got != want {
			t.Errorf("%q gives %q, want %q", template, got, want)
		}
	}
}

func TestAnyTextGivesAValidBranch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String()
		facts := names.Facts{Task: task, Title: text.Draw(t, "title"), Label: text.Draw(t, "label")}
		if branch := names.Branch("{{label}}/{{slug}}", facts); !branch.Valid() {
			t.Fatalf("%q is no branch name", branch)
		}
	})
}
