//go:build unix

// Bench times whole kangentic processes on generated boards, and holds them against the targets in docs/performance.md.
//
//	go run ./cmd/bench [-peer BACKLOG] [-runs 41] [-keep] [targets|board|agents]
//
// Commands take turns, so that a busy machine slows them all alike.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"kangentic/gitboard/repo/gittest"
)

func main() {
	runs := flag.Int("runs", 41, "runs of each command")
	peer := flag.String("peer", "", "Backlog.md's native binary, to compare with; Linux only")
	keep := flag.Bool("keep", false, "keep the boards, and say where")
	generate := flag.Int("generate", 0, "only print a `git fast-import` stream of a board with this many tasks")
	flag.Parse()
	if *generate > 0 {
		check(writeHistory(os.Stdout, *generate))
		return
	}
	root, err := os.MkdirTemp("", "kangentic-bench-")
	check(err)
	b := bench{root: root, binary: build(root, "kangentic/cmd/kangentic")}
	b.env, err = gittest.Environ(root)
	check(err)
	switch part := flag.Arg(0); part {
	case "", "targets":
		b.targets(*peer, *runs)
	case "board":
		dir := b.clone(b.remote(medium), "board")
		b.run(dir, b.binary, "status")
		b.tools(dir, *runs)
		b.liveBoard(dir, *runs)
	case "agents":
		b.agents(*runs)
	default:
		log.Fatalf("unknown part %q; use targets, board or agents", part)
	}
	if *keep {
		fmt.Println("The boards are in", root)
	} else {
		check(os.RemoveAll(root))
	}
}

func build(into, program string) (binary string) {
	binary = filepath.Join(into, path.Base(program))
	cmd := exec.Command("go", "build", "-o", binary, program)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	check(cmd.Run())
	return binary
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	root, binary string
	env          []string
}

type sample struct {
	wall   time.Duration
	peakMB float64
}

func (b bench) run(dir, program string, args ...string) sample {
	cmd := exec.Command(program, args...)
	var notices strings.Builder
	cmd.Dir = dir
	cmd.Env = b.env
	cmd.Stderr = &notices
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s %v: %v\n%s", program, args, err, &notices)
	}
	wall := time.Since(start)
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes, and Linux kilobytes
	}
	return sample{wall, peak}
}

// remote returns a bare repository that holds a generated board.
func (b bench) remote(tasks int) string {
	remote := filepath.Join(b.root, fmt.Sprint(tasks, ".git"))
	self, err := os.Executable()
	check(err)
	b.run(b.root, "git", "init", "--quiet", "--bare", remote)
	// Another process generates it: Linux counts a parent's memory into its children's peak.
	b.run(remote, "sh", "-c", `"$0" -generate "$1" | git fast-import --quiet`, self, strconv.Itoa(tasks))
	return remote
}

func (b bench) clone(remote, name string) string {
	b.run(b.root, "git", "clone", "--quiet", remote, name)
	return filepath.Join(b.root, name)
}

// summarize returns the median time and the highest peak.
func summarize(samples []sample) (result sample) {
	walls := make([]time.Duration, len(samples))
	for i, s := range samples {
		walls[i] = s.wall
		result.peakMB = max(result.peakMB, s.peakMB)
	}
	slices.Sort(walls)
	result.wall = walls[len(walls)/2]
	return result
}
