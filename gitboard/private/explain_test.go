package private_test

import (
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

func TestOnlyADiskFaultGetsAdviceAboutTheDisk(t *testing.T) {
	for _, c := range []struct {
		err    error
		advice string
	}{
		{&fs.PathError{Op: "write", Path: "journal", Err: syscall.ENOSPC}, "; free some space on that disk"},
		{fmt.Errorf("file resize error: %s", syscall.ENOSPC.Error()), "; free some space on that disk"},
		{&repo.ExitError{Subcommand: "add", Output: "fatal: index.lock: Read-only file system"}, "; " + private.NeedsToWrite},
		{&repo.ExitError{Subcommand: "commit", Output: "fatal: unable to write new index file"}, "; if the disk is full, free some space on it"},
		{schema.Unknown.Errorf("task", "no task matches %q", syscall.ENOSPC.Error()), ""},
		{fmt.Errorf("%q is blocked", "Fix: failed to write the report"), ""},
	} {
		explained := private.Explain(private.Explain(c.err))
		if got := strings.TrimPrefix(explained.Error(), c.err.Error()); got != c.advice {
			t.Errorf("%q gets %q, want %q", c.err, got, c.advice)
		}
	}
}
