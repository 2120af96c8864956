//go:build unix

package survival

import (
	"flag"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kangentic/cmd/internal/cli"
)

var firstSeed = flag.Uint64("seed", 1, "the first seed")

// TestMain puts this binary on the PATH as kangentic.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kangentic": func() { os.Exit(cli.MainAt(shiftedNow)) }})
}

// monthsAgo is the environment variable that sets kangentic's clock back, so that a test can let months pass.
const monthsAgo = "MONTHS_AGO"

func shiftedNow() time.Time {
	months, _ := strconv.Atoi(os.Getenv(monthsAgo))
	return time.Now().AddDate(0, 0, -31*months)
}
