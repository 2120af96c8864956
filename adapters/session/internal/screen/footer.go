package screen

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// minFooterRows is the height below which the program needs every row.
const minFooterRows = 5

// A Footer keeps a line of text on the last row of a real terminal, while a program draws on the rows above.
//
// The program is told of one row less, and the scroll region ends above the footer. The few sequences that reach past a
// scroll region are rewritten, for which the Footer follows the program's screen. So the footer is drawn only when the
// program takes a new screen or the size changes, and never comes between the program and the cursor that it has saved.
// It is not safe for concurrent use.
type Footer struct {
	text       string
	cols, rows int // of the real terminal
	screen     *Screen

	started bool // the first repaint has begun; before it, the terminal still shows the person's own screen
	drawn   bool // the footer is on the screen that the terminal shows
	onMain  bool // it has been drawn on the main screen
	out     bytes.Buffer
}

// NewFooter returns one for a terminal of that size. What it is given first must be a Repaint.
func NewFooter(text string, cols, rows int) *Footer {
	f := &Footer{text: text, cols: cols, rows: rows}
	f.screen = New(max(cols, 1), max(f.Rows(), 1), func([]byte) {})
	return f
}

func (f *Footer) fits() bool { return f.rows >= minFooterRows && f.cols > 0 }

// Rows returns how many rows the program has.
func (f *Footer) Rows() int {
	if f.fits() {
		return f.rows - 1
	}
	return f.rows
}

// Write returns what the real terminal should get for the program's output. That is valid until the next call.
func (f *Footer) Write(output []byte) []byte {
	f.out.Reset()
	f.screen.eachToken(output, f.take)
	return f.out.Bytes()
}

func (f *Footer) take(token []byte) {
	control, isControl := bytes.CutPrefix(token, []byte("\x1b["))
	body := string(control)
	if !isControl {
		body = ""
	}
	f.started = f.started || body == "2J"
	// A line break alone is how Restore ends, after it has gone back to the person's own screen.
	if f.started && !f.drawn && f.fits() && string(token) != "\r\n" {
		f.repaint()
	}
	if token[0] != esc {
		f.takeText(token)
		return
	}
	wasAlt := f.screen.emulator.IsAltScreen()
	f.screen.take(token)
	isReset := string(token) == ansi.ResetInitialState || body == "!p"
	switch {
	case !f.drawn:
		f.out.Write(token)
	case wasAlt != f.screen.emulator.IsAltScreen(), isReset:
		if wasAlt {
			f.release() // some terminals keep a scroll region for each screen, and the next program would inherit this one
		}
		f.out.Write(token)
		f.release()
	case body == "J", body == "0J":
		f.eraseRows(f.cursorRow() + 1)
	case body == "2J":
		f.eraseRows(1)
	case strings.HasSuffix(body, "r") && body[0] != '?':
		f.out.WriteString(f.region())
	default:
		f.out.Write(token)
		if movesDown(string(token)) {
			f.holdCursor()
		}
	}
}

// movesDown reports whether a sequence can take the cursor to a lower row.
func movesDown(token string) bool {
	final := token[len(token)-1:]
	if strings.HasPrefix(token, "\x1b[") {
		return strings.ContainsAny(final, "HfdBEe")
	}
	return token == "\x1bD" || token == "\x1bE"
}

func (f *Footer) takeText(text []byte) {
	if f.drawn && !strings.HasSuffix(f.region(), fmt.Sprintf(";%dr", f.Rows())) {
		f.takeTextBelowRegion(string(text))
		return
	}
	f.screen.take(text)
	f.out.Write(text)
}

// takeTextBelowRegion is for a program whose own scroll region ends above its last row. From that row, a line feed or
// a line that wraps would go on into the footer.
func (f *Footer) takeTextBelowRegion(text string) {
	for text != "" {
		character, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(character):]
		before := f.screen.emulator.CursorPosition()
		f.screen.draw([]byte(character))
		wasOnLastRow := before.Y+1 == f.Rows()
		if wasOnLastRow && width > 0 && f.screen.emulator.CursorPosition().X < before.X {
			f.out.WriteString("\r")
		}
		f.out.WriteString(character)
		if wasOnLastRow && strings.ContainsAny(character, "\n\v\f") {
			f.holdCursor()
		}
	}
}

func (f *Footer) cursorRow() int { return f.screen.emulator.CursorPosition().Y + 1 }

// holdCursor brings back a cursor that was sent below the program's last row.
func (f *Footer) holdCursor() {
	if f.cursorRow() == f.Rows() {
		f.out.WriteString(ansi.VerticalPositionAbsolute(f.Rows()))
	}
}

// eraseRows erases the rest of the cursor's row, and the program's rows from first on. The cursor stays where it is.
func (f *Footer) eraseRows(first int) {
	f.out.WriteString(ansi.EraseLineRight)
	for row := first; row <= f.Rows(); row++ {
		f.out.WriteString(ansi.VerticalPositionAbsolute(row) + ansi.EraseEntireLine)
	}
	back := ansi.VerticalPositionAbsolute(f.cursorRow())
	f.out.WriteString(back)
	f.screen.draw([]byte(back)) // as on a real terminal, the next character no longer wraps
}

func (f *Footer) wholeRegion() string { return fmt.Sprintf("\x1b[1;%dr", f.Rows()) }

func (f *Footer) region() string {
	if f.screen.region == "" {
		return f.wholeRegion()
	}
	return f.screen.region
}

// repaint draws the program's screen and the footer afresh. Saving the cursor keeps the program's colours.
func (f *Footer) repaint() {
	emulator := f.screen.emulator
	f.out.WriteString(ansi.SaveCursor + ansi.ResetStyle + resetRegion + ansi.EraseEntireScreen)
	f.out.WriteString(strings.ReplaceAll(emulator.Render(), "\n", "\r\n") + ansi.ResetStyle)
	line := ansi.Truncate(" "+f.text+" ", f.cols-1, "") // the last cell of the last row could scroll the screen
	f.out.WriteString(ansi.CursorPosition(1, f.rows) + ansi.Style{}.Reverse(true).Styled(line))
	cursor := emulator.CursorPosition()
	f.out.WriteString(f.region() + ansi.RestoreCursor + ansi.CursorPosition(cursor.X+1, cursor.Y+1))
	f.drawn = true
	f.onMain = f.onMain || !emulator.IsAltScreen()
}

// release gives the terminal its whole height back, until the next repaint.
func (f *Footer) release() {
	f.out.WriteString(ansi.SaveCursor + resetRegion + ansi.RestoreCursor)
	f.drawn = false
}

// Resize returns what the real terminal should get when its size has changed.
func (f *Footer) Resize(cols, rows int) []byte {
	f.out.Reset()
	if cols < 1 || rows < 1 || (cols == f.cols && rows == f.rows) {
		return nil
	}
	f.cols = cols
	f.rows = rows
	f.screen.Resize(cols, f.Rows())
	switch {
	case f.drawn && f.fits():
		f.repaint()
	case f.drawn:
		f.release()
	}
	return f.out.Bytes()
}

// Close returns what takes the footer off the real terminal.
func (f *Footer) Close() []byte {
	f.screen.Close()
	f.out.Reset()
	if f.drawn || f.onMain {
		erase := ansi.ResetStyle + ansi.CursorPosition(1, f.rows) + ansi.EraseEntireLine
		f.out.WriteString(ansi.SaveCursor + resetRegion + erase + ansi.RestoreCursor)
	}
	return f.out.Bytes()
}
