package view

// Progress hears how far a long step has come. An empty step means that it is over.
type Progress func(step string, done, total int)

// ProgressOf returns the function that one step reports to. progress may be nil.
func ProgressOf(progress Progress, step string) func(done, total int) {
	return func(done, total int) {
		if progress != nil {
			progress(step, done, total)
		}
	}
}

// EndProgress says that the current step is over.
func EndProgress(progress Progress) {
	if progress != nil {
		progress("", 0, 0)
	}
}
