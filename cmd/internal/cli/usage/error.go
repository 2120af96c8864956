// Package usage checks a command's arguments and flags, and describes wrong usage.
package usage

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Error is wrong usage, which ends the program with exit code 2.
type Error struct{ Err error }

func (e Error) Error() string { return e.Err.Error() }
func (e Error) Unwrap() error { return e.Err }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return Error{Err: fmt.Errorf(format, args...)} }

// FlagError describes a flag that could not be parsed.
func FlagError(_ *cobra.Command, err error) error {
	if mayBeText(err) {
		return Errorf("%w (put `--` before text that starts with a hyphen)", err)
	}
	return Error{Err: err}
}

// mayBeText reports whether what was refused as a flag could be a title such as "-1 is wrong" or "--- notes".
func mayBeText(err error) bool {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return unknown.GetSpecifiedShortnames() != ""
	}
	_, malformed := errors.AsType[*pflag.InvalidSyntaxError](err)
	return malformed
}

// Explain returns the error to show for a command that was used wrongly. An error that is no Error comes from
// cobra's own checks and has no type, so the flags are asked whether they are the cause.
func Explain(cmd *cobra.Command, err error) error {
	if _, explained := errors.AsType[Error](err); explained {
		return err
	}
	if names := clashingFlags(cmd); len(names) > 0 {
		return Errorf("give only one of --%s", strings.Join(names, " and --"))
	}
	return err
}
