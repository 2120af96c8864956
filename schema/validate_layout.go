package schema

import (
	"errors"
	"slices"
)

// Layout checks the content of the team file and of the local file. Either may be missing.
func (v *Validator) Layout(team, local []byte) []Finding {
	// The team file is read alone, since a personal override can hide its mistakes.
	_, teamWarnings, err := readLayout(team, nil)
	findings := checkLayoutFile(v.team, LayoutFile, team, teamWarnings, err)
	var localWarnings []layoutWarning
	if err == nil {
		_, localWarnings, _ = readLayout(team, local) // only the team file can fail
	}
	return append(findings, checkLayoutFile(v.local, LocalLayoutFile, local, localWarnings, nil)...)
}

// checkLayoutFile adds the reader's complaints to the schema's, without naming a mistake twice.
func checkLayoutFile(rules rules, file string, data []byte, warnings []layoutWarning, refusal error) []Finding {
	if LayoutIsBlank(data) {
		return nil
	}
	root, failure := parseLayoutFile(file, data)
	if failure != nil {
		return []Finding{{Severity: SeverityError, File: file, Line: failure.Line, Cause: failure.Cause}}
	}
	findings := rules.check(root)
	if failure, refused := errors.AsType[*layoutError](refusal); refused {
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Line == failure.Line })
		findings = append(findings, Finding{
			Severity: SeverityError,
			File:     file,
			Line:     failure.Line,
			Cause:    failure.Cause,
		})
	}
	failed := map[int]bool{}
	for _, finding := range findings {
		failed[finding.Line] = failed[finding.Line] || finding.Severity == SeverityError
	}
	for _, warning := range warnings {
		if warning.File == file && !failed[warning.Line] {
			findings = append(findings, Finding{
				Severity: warning.severity,
				File:     file,
				Line:     warning.Line,
				Cause:    warning.Message,
			})
		}
	}
	return sortFindings(findings)
}
