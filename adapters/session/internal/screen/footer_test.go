package screen

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// rowsOf returns each row with its colours.
func rowsOf(s *Screen) []string {
	var rows []string
	for _, line := range s.visible() {
		rows = append(rows, strings.TrimRight(line.Render(), " "))
	}
	return rows
}

func TestAFooterSurvivesAnyDrawingAndChangesNone(t *testing.T) {
	const cols, rows = 12, 6
	moves := []string{
		"word", "a line that wraps", "\r\n", "\n\n\n\n\n\n", "\x1b[1;31m", "\x1b[m",
		// The step back keeps these from the end of a row, where terminals differ on whether the next character wraps.
		"\x1b[D\x1b[J", "\x1b[D\x1b[0J", "\x1b[D\x1b[2J",
		"\x1b[1J", "\x1b[K", "\x1b[2L", "\x1b[M", "\x1b[S", "\x1b[T", "\x1bM",
		"\x1b[H", "\x1b[3;4H", "\x1b[999;3H", "\x1b[99B", "\x1b[99d", "\x1b[2A",
		"\x1b[r", "\x1b[1;3r", "\x1b[2;99r", "\x1b7\x1b[2;2H\x1b[Jsaved\x1b8", "\x1bc",
		// Terminals differ on whether a scroll region lasts from one screen to the other.
		"\x1b[r\x1b[?1049h", "\x1b[r\x1b[?1049l",
	}
	rapid.Check(t, func(r *rapid.T) {
		program, _ := newScreen(t, cols, rows)
		terminal, _ := newScreen(t, cols, rows+1)
		footer := NewFooter("Leave", cols, rows+1)
		terminal.Write(footer.Write(program.Repaint()))
		for _, move := range rapid.SliceOfN(rapid.SampledFrom(moves), 1, 25).Draw(r, "moves") {
			terminal.Write(footer.Write(program.Write([]byte(move))))
		}
		terminal.Write(footer.Write(program.Write([]byte("end"))))

		shown := rowsOf(terminal)
		got := fmt.Sprintf("%q", shown[:rows])
		want := fmt.Sprintf("%q", rowsOf(program))
		if got != want {
			r.Fatalf("the terminal shows\n%s\nand the program drew\n%s", got, want)
		}
		if !strings.Contains(shown[rows], " Leave ") || strings.Contains(shown[rows], "end") {
			r.Fatalf("the last row is %q", shown[rows])
		}
		terminal.Write(footer.Write([]byte(program.Restore())))
		terminal.Write(footer.Close())
		if strings.Contains(terminal.Text(), "Leave") {
			r.Fatalf("the footer has stayed:\n%s", terminal.Text())
		}
	})
}

func TestAFullScreenProgramLeavesThePersonsOwnScreenAlone(t *testing.T) {
	program, _ := newScreen(t, 20, 5)
	program.Write([]byte("\x1b[?1049hfull screen"))
	terminal, _ := newScreen(t, 20, 6)
	terminal.Write([]byte("1\r\n2\r\n3\r\n4\r\n$ attach\r\n"))
	footer := NewFooter("Leave", 20, 6)

	terminal.Write(footer.Write(program.Repaint()))
	terminal.Write(footer.Write([]byte(program.Restore())))
	terminal.Write(footer.Close())

	if got := terminal.Text(); got != "2\n3\n4\n$ attach" {
		t.Errorf("the terminal shows %q", got)
	}
}
