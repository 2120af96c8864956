//go:build unix

package main

import (
	"fmt"
	"image/color"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/cmd/internal/vterm"
)

// liveBoard times the live board at 160×48, up to the moment that a terminal emulator shows the result.
func (b bench) liveBoard(dir string, runs int) {
	until := func(terminal *vterm.Terminal, since time.Time, shown func(string) bool) sample {
		_, err := terminal.Await(shown)
		check(err)
		return sample{wall: time.Since(since)}
	}
	open := func() (*vterm.Terminal, sample) {
		cmd := exec.Command(b.binary)
		began := time.Now()
		cmd.Dir = dir
		cmd.Env = slices.Clone(b.env)
		terminal, err := vterm.Start(cmd, 160, 48, color.Black)
		check(err)
		return terminal, until(terminal, began, func(screen string) bool { return strings.Contains(screen, "quit") })
	}
	var first, key, change []sample
	for range runs {
		terminal, frame := open()
		first = append(first, frame)
		terminal.Close()
	}
	terminal, _ := open()
	defer terminal.Close()
	for run := range runs {
		time.Sleep(time.Duration(30+run%9) * time.Millisecond) // keys come at any point between two frames
		before, _ := terminal.Await(func(string) bool { return true })
		began := time.Now()
		check(terminal.Type(map[bool]string{true: "j", false: "k"}[run%30 < 20]))
		key = append(key, until(terminal, began, func(screen string) bool { return screen != before }))
	}
	screen, _ := terminal.Await(func(string) bool { return true })
	_, selected, _ := strings.Cut(screen, "┏ ")
	for run := range runs {
		title := fmt.Sprintf("Retitled %d.", run)
		began := time.Now()
		b.run(dir, b.binary, "edit", strings.Fields(selected)[0], "--title", title)
		change = append(change, until(terminal, began, func(screen string) bool { return strings.Contains(screen, title) }))
	}
	fmt.Printf("The live board (medians): first frame %d ms, a key press %.1f ms, from the start of another process's edit %d ms.\n",
		summarize(first).wall.Milliseconds(), summarize(key).wall.Seconds()*1000, summarize(change).wall.Milliseconds())
	if idle, peakMB, measured := weigh(strconv.Itoa(terminal.Cmd.Process.Pid)); measured {
		fmt.Printf("  %d MB at its peak, then %s of CPU in %s idle.\n", peakMB, idle, idleWatch)
	}
}
