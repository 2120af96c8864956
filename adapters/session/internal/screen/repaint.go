package screen

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// resetRegion makes the whole screen scroll, and moves the cursor home.
const resetRegion = "\x1b[r"

// inputModes are the modes, off in a fresh terminal, that change what it sends:
// cursor keys, the mouse, the keypad, focus, paste, colour scheme and size reports.
func inputModes() []ansi.DECMode {
	return []ansi.DECMode{1, 9, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1007, 1015, 1016, 2004, 2031, 2048}
}

// Restore returns what undoes this screen's effect on a real terminal that has
// been mirroring it, and leaves the cursor on a fresh line.
func (s *Screen) Restore() string {
	if s.emulator.IsAltScreen() {
		return ResetModes() + ansi.ResetModeAltScreenSaveCursor + "\r\n"
	}
	lastRow := max(strings.Count(s.Text(), "\n"), s.emulator.CursorPosition().Y) + 1
	return ResetModes() + ansi.CursorPosition(1, lastRow) + "\r\n"
}

// ResetModes returns what puts a real terminal's modes back as a shell expects them.
func ResetModes() string {
	var out strings.Builder
	for _, mode := range inputModes() {
		out.WriteString(ansi.ResetMode(mode))
	}
	// Setting the scroll region moves the cursor.
	out.WriteString(ansi.SaveCursor + resetRegion + ansi.RestoreCursor)
	out.WriteString(ansi.PopKittyKeyboard(99) + ansi.ResetModifyOtherKeys + ansi.KeypadNumericMode + "\x1b[0 q")
	out.WriteString(ansi.ResetModeSynchronizedOutput + ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetStyle)
	return out.String()
}

// Repaint returns what makes a real terminal of the same size show this screen,
// with its scrollback, modes and cursor.
func (s *Screen) Repaint() []byte { return s.RepaintAfter(0) }

// RepaintAfter is Repaint for a terminal that already has the lines which Scrolled once counted.
func (s *Screen) RepaintAfter(scrolled int) []byte {
	var out bytes.Buffer
	out.WriteString(ResetModes())
	alt := s.emulator.IsAltScreen()
	if alt {
		out.WriteString(ansi.SetModeAltScreenSaveCursor)
	}
	out.WriteString(ansi.CursorHomePosition + ansi.EraseEntireScreen)
	if !alt {
		for _, line := range s.scrollback.after(scrolled) {
			out.WriteString(line)
			out.WriteString("\r\n")
		}
	}
	out.WriteString(strings.ReplaceAll(s.emulator.Render(), "\n", "\r\n") + ansi.ResetStyle)

	for _, mode := range inputModes() {
		if s.modes[mode] {
			out.WriteString(ansi.SetMode(mode))
		}
	}
	if wraps, set := s.modes[ansi.ModeAutoWrap]; set && !wraps {
		out.WriteString(ansi.ResetModeAutoWrap)
	}
	out.WriteString(strings.Join(s.kittyPushes, "") + s.keyModifiers + s.region)
	cursor := s.emulator.CursorPosition()
	out.WriteString(ansi.CursorPosition(cursor.X+1, cursor.Y+1))
	if s.emulator.CursorHidden() {
		out.WriteString(ansi.HideCursor)
	}
	return out.Bytes()
}
