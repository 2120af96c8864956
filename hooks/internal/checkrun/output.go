package checkrun

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kangentic/schema"
)

const (
	// A compiler's first error is the useful one, and a test runner's summary comes last.
	headBytes = 32 << 10
	tailBytes = 224 << 10
	// floodBytes is more than any check prints that is not in a loop.
	floodBytes = 512 << 20
)

// boundedOutput keeps the beginning and the end of what is written to it.
type boundedOutput struct {
	head, tail []byte
	total      int64
	onFlood    func()
}

func (o *boundedOutput) Write(data []byte) (int, error) {
	o.total += int64(len(data))
	if o.total > floodBytes {
		o.onFlood()
	}
	room := min(headBytes-len(o.head), len(data))
	o.head = append(o.head, data[:room]...)
	o.tail = append(o.tail, data[room:]...)
	if len(o.tail) > 4*tailBytes { // cutting seldom keeps this cheap
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailBytes:]...)
	}
	return len(data), nil
}

// Text returns what was kept, fit to print.
func (o *boundedOutput) Text() string {
	tail := o.tail[max(len(o.tail)-tailBytes, 0):]
	dropped := o.total - int64(len(o.head)+len(tail))
	if dropped == 0 {
		return plain(string(o.head) + string(tail))
	}
	return fmt.Sprintf("%s\n[… %d bytes are left out …]\n%s", plain(string(o.head)), dropped, plain(string(tail)))
}

// scriptFile matches the name of our temporary file, with which the shell begins its complaints.
var scriptFile = regexp.MustCompile(`(?m)^\S*kangentic-script-\d+: (line )?\d+: `)

func plain(output string) string {
	output = ansi.Strip(strings.ToValidUTF8(output, "\uFFFD"))
	return schema.Printable(scriptFile.ReplaceAllString(schema.WithLF(output), ""))
}
