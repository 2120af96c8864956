package selfcall

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const programName = "kangentic"

// startedAs is found at the start, since an upgrade may repoint a link while this process lives.
var startedAs = pathOfSelf(os.Args[0])

// Program returns the path by which this program is to be started again, perhaps days from now.
//
// Package managers keep each version in a folder of its own, behind a link. An upgrade repoints the link and removes
// the folder. So the link is preferred to the file itself, which is what os.Executable gives on Linux.
func Program() (string, error) {
	if isReachedByLink(startedAs) {
		return startedAs, nil
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path := pathOfSelf(filepath.Join(folder, programName)); isReachedByLink(path) {
			return path, nil
		}
	}
	file, err := os.Executable()
	if _, statErr := os.Stat(file); statErr == nil {
		return file, nil
	}
	if successor, lookErr := exec.LookPath(programName); lookErr == nil {
		return successor, nil // this version has been removed
	}
	return file, err
}

// Folders returns what to add to a PATH so that it finds the program by name, also after an upgrade.
func Folders() []string {
	program, err := Program()
	if err != nil {
		return nil
	}
	folders := []string{filepath.Dir(program)}
	if file, err := os.Executable(); err == nil && filepath.Base(program) != programName {
		folders = append(folders, filepath.Dir(file)) // the link has another name
	}
	return slices.Compact(folders)
}

// IsOnPath reports whether the program's name, as PATH stands, already leads to Program.
func IsOnPath() bool {
	program, _ := Program()
	found, err := exec.LookPath(programName)
	return err == nil && found == program
}

// pathOfSelf returns the absolute path of a command, with its links kept. It is empty unless that is this program.
func pathOfSelf(command string) string {
	path, err := exec.LookPath(command)
	if err != nil {
		return ""
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return ""
	}
	file, _ := os.Executable()
	self, selfErr := os.Stat(file)
	other, otherErr := os.Stat(path)
	if selfErr != nil || otherErr != nil || !os.SameFile(self, other) {
		return ""
	}
	return path
}

func isReachedByLink(path string) bool {
	if path == "" {
		return false
	}
	target, err := filepath.EvalSymlinks(path)
	return err == nil && target != path
}
