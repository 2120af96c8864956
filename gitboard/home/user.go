package home

import (
	"os"
	"path/filepath"
)

// User is the folder of the state that all of a person's projects share. It is empty if they have no home folder.
type User string

// CurrentUser finds that folder.
func CurrentUser() User {
	return User(userDir("XDG_STATE_HOME", defaultStateHome))
}

// Queue is the folder of the queue that limits how many sessions run at once.
func (u User) Queue() string { return string(u) }

// Projects holds a file for each known project.
func (u User) Projects() string { return filepath.Join(string(u), "projects") }

// Ports is the file that says which task holds which port.
func (u User) Ports() string { return filepath.Join(string(u), "ports.json") }

// UserConfig is the file of personal settings for all projects. It is empty if there is no home folder.
func UserConfig() string {
	dir := userDir("XDG_CONFIG_HOME", os.UserConfigDir)
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "cli.json")
}

// UserCache is the folder for what can be worked out again. It is empty if there is no home folder.
func UserCache() string { return userDir("XDG_CACHE_HOME", os.UserCacheDir) }

// userDir follows the XDG variable on every system, as command-line tools do.
func userDir(variable string, fallback func() (string, error)) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, folderName)
	}
	dir, err := fallback()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, folderName)
}

func defaultStateHome() (string, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, ".local", "state"), nil
}
