package policy

import (
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
)

func TestAllowlistMatch(t *testing.T) {
	list := Allowlist{Prefixes: []string{"", "go test", "git"}}
	cases := map[string]string{
		"go test": "go test", " \tgo test ./...": "go test", "go test\t-run 'A B' *": "go test", "git push --force": "git",
		"": "", " ": "", "go": "", "go testx": "", "gitx": "", "git-lfs": "", "Git status": "", "go  test": "",
		"X=1 git status": "", "/usr/bin/git": "", "git\u00a0status": "", "\u00a0git": "", "\ngit": "", "git\n": "",
	}
	for _, mark := range ";&|`$()<>\\\r\n\x00\x1b\u0085\u2028" {
		cases["git log "+string(mark)+" x"], cases["git log '"+string(mark)+"'"] = "", ""
	}
	for command, want := range cases {
		if got, found := list.match(command); got != want || found != (want != "") {
			t.Errorf("%q matches %q, %v", command, got, found)
		}
	}
}

func TestReleaseLimits(t *testing.T) {
	for name, c := range map[string]struct {
		list Allowlist
		want int
	}{
		"no limit": {Allowlist{}, 12},
		"count":    {Allowlist{Count: 5}, 5},
		"in time":  {Allowlist{Until: time.Now().Add(time.Hour), Count: 3, Used: 1}, 2},
		"expired":  {Allowlist{Until: time.Now(), Count: 5}, 0},
	} {
		a := Authorizer{Home: home.Clone{GitDir: t.TempDir()}.Board(), Now: time.Now}
		c.list.Prefixes = []string{"make"}
		if err := a.write(c.list); err != nil {
			t.Fatal(err)
		}
		var released atomic.Int32
		var hooks sync.WaitGroup
		for range 12 {
			hooks.Go(func() {
				if ok, err := a.Release(session.Record{}, "make"); err != nil {
					t.Error(err)
				} else if ok {
					released.Add(1)
				}
			})
		}
		hooks.Wait()
		if logged, err := a.releases().Read(); err != nil || len(logged) != c.want || int(released.Load()) != c.want {
			t.Errorf("%s: %d released and %d logged, %v", name, released.Load(), len(logged), err)
		}
	}
}

func TestNoReleaseWithoutItsLogEntry(t *testing.T) {
	a := Authorizer{Home: home.Clone{GitDir: t.TempDir()}.Board(), Now: time.Now}
	if err := a.write(Allowlist{Prefixes: []string{"make"}}); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(a.Home.Releases(), 0o700); err != nil {
		t.Fatal(err)
	}
	if released, err := a.Release(session.Record{}, "make"); released || err == nil {
		t.Errorf("got %v, %v", released, err)
	}
}
