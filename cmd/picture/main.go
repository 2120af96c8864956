// Picture draws the real live board, running on a sample project, as SVG.
//
//	go run ./cmd/picture > docs/board.svg
//	go run ./cmd/picture -size 80x24 -light -more 300 -keys '?' -see Keys > help.svg
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"image/color"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"kangentic/cmd/internal/vterm"
	"kangentic/gitboard/repo/gittest"
)

//go:embed sample.sh
var sample string

// shot is the terminal to draw, and what to do in it first.
type shot struct {
	columns, rows, more    int
	keys, see              string
	background, foreground color.Color
}

func main() {
	s := shot{
		background: color.RGBA{R: 0x15, G: 0x18, B: 0x1e, A: 0xff},
		foreground: color.RGBA{R: 0xe2, G: 0xe6, B: 0xeb, A: 0xff},
	}
	size := flag.String("size", "150x22", "the terminal's columns and rows")
	light := flag.Bool("light", false, "use a light terminal")
	flag.IntVar(&s.more, "more", 0, "add this many tasks, with titles in several scripts")
	flag.StringVar(&s.keys, "keys", "", "type these first")
	flag.StringVar(&s.see, "see", "help", "then wait for this text")
	flag.Parse()
	if *light {
		s.background = color.White
		s.foreground = color.RGBA{R: 0x1c, G: 0x20, B: 0x26, A: 0xff}
	}
	if _, err := fmt.Sscanf(*size, "%dx%d", &s.columns, &s.rows); err != nil {
		log.Fatalf("-size %q is not like 80x24", *size)
	}
	if err := s.take(); err != nil {
		log.Fatal(err)
	}
}

func (s shot) take() error {
	home, err := os.MkdirTemp("", "kangentic-picture-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	build := exec.Command("go", "build", "-o", filepath.Join(home, "bin", "kangentic"), "kangentic/cmd/kangentic")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, output)
	}
	env, err := gittest.Environ(home)
	if err != nil {
		return err
	}
	shell := func(script string, args ...string) *exec.Cmd {
		cmd := exec.Command("sh", append([]string{"-ec", `PATH=$HOME/bin:$PATH; ` + script, "sh"}, args...)...)
		cmd.Dir = home
		cmd.Env = env
		return cmd
	}
	defer func() { _ = shell(sample, "stop").Run() }()
	if output, err := shell(sample, "start", strconv.Itoa(s.more)).CombinedOutput(); err != nil {
		return fmt.Errorf("make the sample: %w\n%s", err, output)
	}
	terminal, err := vterm.Start(shell("exec kangentic -C shop"), s.columns, s.rows, s.background)
	if err != nil {
		return err
	}
	defer terminal.Close()
	if _, err := terminal.See("help"); err != nil {
		return err
	}
	if err := terminal.Type(s.keys); err != nil {
		return err
	}
	if _, err := terminal.See(s.see); err != nil {
		return err
	}
	time.Sleep(time.Second / 2) // nothing says when the colours have followed the background
	_, err = os.Stdout.WriteString(s.svg(terminal.Cells()))
	return err
}
