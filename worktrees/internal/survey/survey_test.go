package survey

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kangentic/gitboard/repo"
	"kangentic/gitboard/repo/gittest"
	"kangentic/schema"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// numbered is a file of twenty lines, with some of them replaced.
func numbered(edits map[int]string) string {
	var text strings.Builder
	for line := 1; line <= 20; line++ {
		fmt.Fprintln(&text, line, edits[line])
	}
	return text.String()
}

// withWork makes main, and the branch "task" with two commits that main lacks. main is checked out, and has moved on.
func withWork(t *testing.T, initFlags ...string) gittest.Dir {
	d := gittest.Init(t, initFlags...)
	d.Commit("app.txt", numbered(nil))
	d.Git("switch", "-q", "-c", "task")
	d.Commit("app.txt", numbered(map[int]string{5: "task"}))
	d.Commit("sub dir/nëw\t.bin", "\x00new")
	d.Git("switch", "-q", "main")
	d.Commit("app.txt", numbered(map[int]string{7: "main"}))
	return d
}

func squash(d gittest.Dir) {
	d.Git("merge", "-q", "--squash", "task")
	d.Git("commit", "-q", "-m", "Squash")
}

func editAgain(d gittest.Dir) { d.Commit("app.txt", numbered(map[int]string{5: "later", 7: "main"})) }

// find asks often enough for the refs to be listed, and then again, so that the cache answers.
func find(t *testing.T, d gittest.Dir) Finding {
	t.Helper()
	git, err := repo.Open(d.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer git.Close()
	questions := []Question{{Task: "12345678", Branch: "task", Base: "main"}}
	for n := range fewQuestions {
		questions = append(questions, Question{Task: schema.TaskID(fmt.Sprint(n)), Branch: "missing", Base: "main"})
	}
	first, err := Run(t.Context(), git, questions)
	if err != nil {
		t.Fatal(err)
	}
	cached, err := Run(t.Context(), git, questions[:1])
	if err != nil {
		t.Fatal(err)
	}
	if cached[0] != first[0] {
		t.Errorf("found %+v, and then from the cache %+v", first[0], cached[0])
	}
	return first[0]
}

func TestWhatTheBaseHolds(t *testing.T) {
	cases := map[string]struct {
		do   func(gittest.Dir)
		want schema.WorkState
	}{
		"nothing":  {func(gittest.Dir) {}, schema.WorkOpen},
		"conflict": {editAgain, schema.WorkConflicted},
		"merge": {func(d gittest.Dir) {
			d.Git("merge", "-q", "--no-edit", "task")
			editAgain(d)
		}, schema.WorkLanded},
		"squash": {func(d gittest.Dir) {
			squash(d)
			editAgain(d)
		}, schema.WorkLanded},
		"squash with more": {func(d gittest.Dir) {
			d.Git("merge", "-q", "--squash", "task")
			d.Commit("CHANGELOG", "more")
			editAgain(d)
		}, schema.WorkLanded},
		"rebase": {func(d gittest.Dir) {
			d.Git("cherry-pick", "task~1")
			editAgain(d)
			d.Git("cherry-pick", "task")
		}, schema.WorkLanded},
		"one commit of two": {func(d gittest.Dir) { d.Git("cherry-pick", "task~1") }, schema.WorkOpen},
		"other white space": {func(d gittest.Dir) {
			d.Git("merge", "-q", "--squash", "task")
			d.Commit("app.txt", numbered(map[int]string{5: " task", 7: "main"}))
		}, schema.WorkConflicted},
		"other binary content": {func(d gittest.Dir) {
			d.Git("merge", "-q", "--squash", "task")
			d.Commit("sub dir/nëw\t.bin", "\x00other")
		}, schema.WorkConflicted},
		"a commit after the squash": {func(d gittest.Dir) {
			squash(d)
			d.Git("switch", "-q", "task")
			d.Commit("more.txt", "more")
			d.Git("switch", "-q", "main")
		}, schema.WorkOpen},
		"the same change before the fork": {func(d gittest.Dir) {
			squash(d)
			d.Git("revert", "--no-edit", "HEAD")
			d.Git("switch", "-q", "-C", "task")
			d.Git("revert", "--no-edit", "HEAD")
			d.Git("switch", "-q", "main")
			d.Commit("other.txt", "other")
		}, schema.WorkOpen},
		"a reset to the base": {func(d gittest.Dir) { d.Git("branch", "-f", "task", "main") }, schema.WorkNone},
		"a rename":            {func(d gittest.Dir) { d.Git("branch", "-m", "task", "fix/it") }, schema.WorkOpen},
		"a deletion":          {func(d gittest.Dir) { d.Git("branch", "-D", "task") }, schema.WorkUnknown},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := withWork(t)
			find(t, d) // so that the cache has an answer to outdate
			c.do(d)
			if got := find(t, d); got.State != c.want {
				t.Errorf("found %+v, want %s", got, c.want)
			}
		})
	}
}

func TestEachKindOfRepository(t *testing.T) {
	for _, flag := range []string{"--object-format=sha256", "--ref-format=reftable"} {
		t.Run(flag, func(t *testing.T) {
			if _, err := gittest.At(t, t.TempDir()).Try("init", flag); err != nil {
				t.Skip("this git lacks", flag)
			}
			d := withWork(t, flag)
			d.Git("branch", "-m", "task", "renamed")
			want := Size{Ahead: 2, Behind: 1, Files: 2, Added: 1, Removed: 1}
			if got := find(t, d); got.Size != want || got.Branch != "renamed" {
				t.Errorf("found %+v, want %+v on the new name", got, want)
			}
			d.Git("rebase", "-q", "main", "renamed")
			d.Git("switch", "-q", "-C", "main")
			if got := find(t, d); got.State != schema.WorkLanded {
				t.Errorf("after a fast-forward, found %+v", got)
			}
		})
	}
}

func TestALandingGoesWithTheCommitsOfTheBase(t *testing.T) {
	d := withWork(t)
	squash(d)
	d.Git("pack-refs", "--all")
	if got := find(t, d); got.State != schema.WorkLanded {
		t.Fatalf("found %+v", got)
	}
	d.Git("reset", "-q", "--hard", "HEAD~1")
	if got := find(t, d); got.State != schema.WorkOpen {
		t.Errorf("after a reset, found %+v", got)
	}
}

func TestADamagedCacheIsPassedOver(t *testing.T) {
	d := withWork(t)
	want := find(t, d)
	git, err := repo.Open(d.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer git.Close()
	if err := os.Truncate(git.Home().WorkCache("main"), 60); err != nil {
		t.Fatal(err)
	}
	if got := find(t, d); got != want {
		t.Errorf("found %+v, want %+v", got, want)
	}
}

func TestCherryPicksOfOneFileAreNoSquash(t *testing.T) {
	cases := map[schema.LandedBy]func(gittest.Dir){
		schema.ByRebase: func(d gittest.Dir) { d.Git("cherry-pick", "task~1", "task") },
		schema.BySquash: squash,
	}
	for want, land := range cases {
		d := gittest.Init(t)
		d.Commit("app.txt", numbered(nil))
		d.Git("switch", "-q", "-c", "task")
		d.Commit("app.txt", numbered(map[int]string{5: "task"}))
		d.Commit("app.txt", numbered(map[int]string{5: "task", 15: "task"}))
		d.Git("switch", "-q", "main")
		d.Commit("other.txt", "other")
		land(d)
		if got := find(t, d); got.How != want {
			t.Errorf("found %+v, want a %s", got, want)
		}
	}
}
