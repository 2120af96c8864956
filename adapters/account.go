package adapters

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An Account holds the variables that say where a CLI keeps its sign-in and its conversations, by name.
// An empty value stands for one that is not set, which a CLI need not treat like its usual folder spelled out.
type Account map[string]string

// accountFolder says how a CLI chooses that folder.
type accountFolder struct {
	variable string
	usual    string // under HOME, where the variable is not set
	// history is the folder, directly under it, that holds the history files, if those tell the account.
	history string
	// also names variables that move a part of it elsewhere.
	also []string
}

// AccountFor returns the account of a session, given what that has on record. A new session inherits this process's.
// A resumed one keeps its own, unless that folder has gone: the person may have moved it to where they now point.
// The account is nil for a CLI that has no such variable.
func (c Capabilities) AccountFor(recorded Account, historyFile string) Account {
	if recorded == nil {
		recorded = c.account.ofHistory(historyFile)
	}
	if recorded == nil {
		return c.account.inherited()
	}
	folder := c.account.under(recorded)
	if historyFile != "" && filepath.IsAbs(folder) && isMissing(folder) && isMissing(historyFile) {
		return c.account.inherited()
	}
	return recorded
}

func (f accountFolder) inherited() Account {
	if f.variable == "" {
		return nil
	}
	account := Account{f.variable: os.Getenv(f.variable)}
	for _, variable := range f.also {
		account[variable] = os.Getenv(variable)
	}
	return account
}

// ofHistory is for a session of an older build, which recorded no account. It is nil if the file does not tell.
func (f accountFolder) ofHistory(historyFile string) Account {
	end := strings.LastIndex(historyFile, "/"+f.history+"/")
	if f.history == "" || end <= 0 || isMissing(historyFile) {
		return nil
	}
	folder := historyFile[:end]
	account := f.inherited()
	switch realPath(folder) {
	case realPath(f.under(account)):
		// The environment already points there.
	case realPath(f.under(nil)):
		account[f.variable] = ""
	default:
		account[f.variable] = folder
	}
	return account
}

// under returns the CLI's folder in an account.
func (f accountFolder) under(account Account) string {
	if folder := account[f.variable]; folder != "" {
		return folder
	}
	return homePath("", f.usual)
}

// Adopt puts the account in this process's environment, where adapters and the CLI look for it.
func (a Account) Adopt() error {
	var problems []error
	for variable, value := range a {
		if value == "" {
			problems = append(problems, os.Unsetenv(variable))
		} else {
			problems = append(problems, os.Setenv(variable, value))
		}
	}
	return errors.Join(problems...)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
