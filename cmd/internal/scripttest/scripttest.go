// Package scripttest runs the scripts under testdata against the real binary
// and real git, each in a folder and a home of its own.
package scripttest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/adapters/session"
	"kangentic/gitboard/home"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo/gittest"
)

// OtherBuild is the environment variable that names a folder with another build of kangentic, for the scripts to run.
const OtherBuild = "SCRIPTS_USE_BUILD_IN"

// Programs returns what a script can run besides the machine's own programs.
func Programs(kangentic func()) map[string]func() {
	return map[string]func(){"kangentic": kangentic, "tool": Tool, "listen": Listen, "gh": GH, "refresh": Refresh}
}

// Params returns the settings for the scripts in a folder of testdata.
func Params(folder string) testscript.Params {
	testdata, err := findTestdata()
	return testscript.Params{
		Dir:                 filepath.Join(testdata, folder),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json":       checkJSON,
			"capture":    capture,
			"team":       team,
			"status":     status,
			"eventually": eventually,
			"receiver":   receiver,
			"request":    request,
			"follow":     follow,
			"unused":     unusedRoutes,
		},
		Condition: condition,
		Setup: func(env *testscript.Env) error {
			if err != nil {
				return err
			}
			return setUp(env, testdata)
		},
	}
}

// findTestdata looks from the package's folder upwards.
func findTestdata() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, "testdata"), nil
		}
	}
	return "", errors.New("the scripts run only inside the module")
}

func setUp(env *testscript.Env, testdata string) error {
	homeDir := filepath.Join(env.WorkDir, ".home")
	if err := os.MkdirAll(homeDir, 0o700); err != nil {
		return err
	}
	environ, err := gittest.Environ(homeDir)
	if err != nil {
		return err
	}
	env.Vars = append(env.Vars, environ...)
	env.Vars = append(env.Vars,
		"FIXTURES="+filepath.Join(testdata, "fixtures"),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
		"GIT_EDITOR=true",
		"GORACE=atexit_sleep_ms=0")
	if folder := os.Getenv(OtherBuild); folder != "" {
		env.Setenv("PATH", folder+string(os.PathListSeparator)+env.Getenv("PATH"))
	}
	env.Defer(func() { stopSessions(env.WorkDir) })
	return nil
}

// stopSessions ends the supervisors that a script started, through their own sockets.
func stopSessions(work string) {
	_ = filepath.WalkDir(work, func(path string, _ fs.DirEntry, _ error) error {
		clone, _ := home.OfSessions(path)
		if path != clone.Sessions() {
			return nil
		}
		for range 2 { // an automation that was under way may start a session again
			processes, _ := filepath.Glob(clone.Process("*"))
			for _, dir := range processes {
				stopAll(session.Open(dir))
			}
			stopAll(session.Open(clone.Sessions()))
			awaitAutomations(clone)
		}
		return fs.SkipDir
	})
}

// awaitAutomations waits for the detached processes that react to a session's events, each of which holds a lock.
func awaitAutomations(clone home.Clone) {
	locks, _ := filepath.Glob(filepath.Join(clone.Reactions(), "*.lock"))
	for _, lock := range locks {
		if unlock, err := private.Lock(lock); err == nil {
			unlock()
		}
	}
}

func stopAll(store *session.Store) {
	_, _ = store.Sweep()
	tasks, _ := store.Tasks()
	for _, task := range tasks {
		_, _ = store.Stop(context.Background(), task, session.StopOptions{}) // most have ended
	}
}

// condition adds [git:2.45]: the installed git is at least that version.
func condition(name string) (bool, error) {
	var wantMajor, wantMinor, major, minor int
	if _, err := fmt.Sscanf(name, "git:%d.%d", &wantMajor, &wantMinor); err != nil {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	version, err := gittest.At(nil, ".").Try("version")
	if err != nil {
		return false, err
	}
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil {
		return false, err
	}
	if major != wantMajor {
		return major > wantMajor, nil
	}
	return minor >= wantMinor, nil
}
