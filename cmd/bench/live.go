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
	var frames []sample
	for range runs {
		frames = append(frames, b.firstFrame(dir))
	}
	terminal, _ := b.openLiveBoard(dir)
	defer terminal.Close()
	key := timeKeys(terminal, runs)
	edit := b.timeEdits(terminal, dir, runs)
	fmt.Printf("The live board (medians): first frame %d ms, a key press %.1f ms, "+
		"from the start of another process's edit %d ms.\n",
		summarize(frames).wall.Milliseconds(), milliseconds(key.wall), edit.wall.Milliseconds())
	if usage, measured := measureIdle(strconv.Itoa(terminal.Cmd.Process.Pid)); measured {
		fmt.Printf("  %d MB at its peak, then %s of CPU in %s idle.\n", usage.peakMB, usage.cpu, idleWatch)
	}
}

// openLiveBoard also returns the time until its first frame.
func (b bench) openLiveBoard(dir string) (*vterm.Terminal, sample) {
	cmd := exec.Command(b.binary)
	cmd.Dir = dir
	cmd.Env = slices.Clone(b.env)
	began := time.Now()
	terminal, err := vterm.Start(cmd, 160, 48, color.Black)
	check(err)
	awaitText(terminal, "quit")
	return terminal, sample{wall: time.Since(began)}
}

func (b bench) firstFrame(dir string) sample {
	terminal, frame := b.openLiveBoard(dir)
	terminal.Close()
	_ = terminal.Cmd.Wait() // it was killed, and must be gone before the next run starts
	return frame
}

// timeKeys moves the selection twenty cards down and ten up, over and over.
func timeKeys(terminal *vterm.Terminal, runs int) sample {
	var samples []sample
	for run := range runs {
		key := "j"
		if run%30 >= 20 {
			key = "k"
		}
		time.Sleep(time.Duration(30+run%9) * time.Millisecond) // keys come at any point between two frames
		before := terminal.Screen()
		began := time.Now()
		check(terminal.Type(key))
		_, err := terminal.Await(func(screen string) bool { return screen != before })
		check(err)
		samples = append(samples, sample{wall: time.Since(began)})
	}
	return summarize(samples)
}

// timeEdits retitles the selected card from another process.
func (b bench) timeEdits(terminal *vterm.Terminal, dir string, runs int) sample {
	// The selected card has a heavy border, which starts with the task's id.
	_, selected, _ := strings.Cut(terminal.Screen(), "┏ ")
	task := strings.Fields(selected)[0]
	var samples []sample
	for run := range runs {
		title := fmt.Sprintf("Retitled %d.", run)
		began := time.Now()
		b.run(dir, b.binary, "edit", task, "--title", title)
		awaitText(terminal, title)
		samples = append(samples, sample{wall: time.Since(began)})
	}
	return summarize(samples)
}

func awaitText(terminal *vterm.Terminal, text string) {
	_, err := terminal.See(text)
	check(err)
}
