package private

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// diskFaults are known by their words, because git and the supervisor pass on nothing else.
// The words only choose advice to add to a message.
var diskFaults = []struct {
	words  []string
	advice string
}{
	{
		words:  []string{syscall.ENOSPC.Error(), syscall.EDQUOT.Error(), "out of diskspace"},
		advice: "free some space on that disk",
	},
	{
		words:  []string{syscall.EROFS.Error()},
		advice: NeedsToWrite,
	},
	{
		// For these, git does not give the cause.
		words:  []string{"couldn't write", "could not write", "unable to write", "failed to write"},
		advice: "if the disk is full, free some space on it",
	},
}

// NeedsToWrite is the way out of a refusal to write in the git folder.
const NeedsToWrite = "kangentic keeps the board in the git folder, and needs to write there"

// Explain adds the way out to an error that comes from a full or read-only disk.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	for _, fault := range diskFaults {
		if strings.Contains(message, fault.advice) {
			return err // a lower layer, or another process, has added it
		}
		for _, words := range fault.words {
			if strings.Contains(strings.ToLower(message), words) {
				return fmt.Errorf("%w; %s", err, fault.advice)
			}
		}
	}
	return err
}

// rootCause recovers the system's error from the atomic package, which flattens it and names a temporary file twice.
func rootCause(err error) error {
	for _, errno := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EACCES} {
		if errors.Is(err, errno) || strings.HasSuffix(err.Error(), errno.Error()) {
			return errno
		}
	}
	return err
}
