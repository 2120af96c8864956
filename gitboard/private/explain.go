package private

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"kangentic/schema"
)

// NeedsToWrite is the way out of a refusal to write in the git folder.
const NeedsToWrite = "kangentic keeps the board in the git folder, and needs to write there"

// Explain adds the way out to an error that comes from a full or read-only disk.
func Explain(err error) error {
	if err == nil {
		return nil
	}
	advice := diskAdvice(err)
	// A lower layer, or another process, may have added it.
	if advice == "" || strings.Contains(err.Error(), advice) {
		return err
	}
	return fmt.Errorf("%w; %s", err, advice)
}

func diskAdvice(err error) string {
	switch {
	case comesFrom(err, syscall.ENOSPC), comesFrom(err, syscall.EDQUOT), gitSays(err, "out of diskspace"):
		return "free some space on that disk"
	case comesFrom(err, syscall.EROFS):
		return NeedsToWrite
	case gitSays(err, "couldn't write", "could not write", "unable to write", "failed to write"): // and not why
		return "if the disk is full, free some space on it"
	}
	return ""
}

// comesFrom also knows the system's error by its words, because git, bbolt and a supervisor pass on nothing else.
// They put it after a colon, which tells it from a title or a name that an error quotes.
func comesFrom(err error, errno syscall.Errno) bool {
	return errors.Is(err, errno) || strings.Contains(strings.ToLower(err.Error()), ": "+errno.Error())
}

// gitSays looks only at a failure of git or the system, since a refusal may quote anyone's text.
func gitSays(err error, phrases ...string) bool {
	if schema.KindOf(err) != schema.ErrorFailed {
		return false
	}
	message := strings.ToLower(err.Error())
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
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
