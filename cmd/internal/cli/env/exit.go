package env

// Exit is a failure with an exit code of its own, for a command that stands in for another program.
type Exit struct {
	Code int
	Err  error
}

func (e Exit) Error() string { return e.Err.Error() }
func (e Exit) Unwrap() error { return e.Err }
