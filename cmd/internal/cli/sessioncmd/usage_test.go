package sessioncmd

import (
	"errors"
	"testing"
	"time"

	"kangentic/cmd/internal/cli/usage"
)

func TestParseSince(t *testing.T) {
	day := func(day, hour int) time.Time { return time.Date(2026, 1, day, hour, 0, 0, 0, time.Local) }
	now := day(20, 12)
	for text, want := range map[string]time.Time{
		"":           {},
		"2026-01-02": day(2, 0),
		"3h":         day(20, 9),
		"7d":         day(13, 12),
		"2w":         day(6, 12),
	} {
		if got, err := parseSince(text, now); err != nil || !got.Equal(want) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"d", "0d", "-3h", "3x", "yesterday"} {
		_, err := parseSince(text, now)
		if _, wrongUsage := errors.AsType[usage.Error](err); !wrongUsage {
			t.Errorf("%q gives %v, want wrong usage", text, err)
		}
	}
}
