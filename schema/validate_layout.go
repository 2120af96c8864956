package schema

import (
	"errors"
	"slices"
	"strings"
)

// Layout checks the content of the team file and of the local file. Either may be missing.
func (v *Validator) Layout(team, local []byte) []Finding {
	// The team file is read alone, since a personal override can hide its mistakes.
	_, warnings, err := ReadLayout(team, nil)
	findings := checkLayoutFile(v.team, LayoutFile, team, warnings, err)
	warnings = nil
	if err == nil {
		_, warnings, _ = ReadLayout(team, local) // only the team file can fail
	}
	return append(findings, checkLayoutFile(v.local, LocalLayoutFile, local, warnings, nil)...)
}

// checkLayoutFile adds the reader's complaints to the schema's, without naming a mistake twice.
func checkLayoutFile(rules rules, file string, data []byte, warnings []Warning, refusal error) []Finding {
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
				Severity: severityOf(warning),
				File:     file,
				Line:     warning.Line,
				Cause:    warning.Message,
			})
		}
	}
	return sortFindings(findings)
}

// severityOf picks out the reader's warnings about mistakes that a schema cannot see.
func severityOf(warning Warning) Severity {
	for _, ending := range []string{
		"; the row is switched off", " is not a column; ignored", " is not a branch name; ignored", " applies alone)",
		" is not text; ignored", " an id of its own; skipped", " no id of a team column; skipped",
	} {
		if strings.HasSuffix(warning.Message, ending) {
			return SeverityError
		}
	}
	return SeverityWarning
}
