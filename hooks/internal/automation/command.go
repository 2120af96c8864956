package automation

// CommandLine returns the arguments that run the script, for a script whose values are short.
func (s Script) CommandLine() ([]string, error) {
	text, err := s.Variables.Shell(s.Template)
	return []string{interpreter(), "-c", text}, err
}
