package repo

import (
	"context"
	"fmt"
	"strings"
)

// CheckGit returns the git binary's version, or why it will not do.
func CheckGit(ctx context.Context) (string, error) {
	output, err := new(Repo).Run(ctx, Command{Args: []string{"version"}, Dir: "."})
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(output, "git version ")
	if !isNewEnough(version) {
		return version, fmt.Errorf("git %s is too old; install 2.39 or newer", version)
	}
	return version, nil
}

func isNewEnough(version string) bool {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return false
	}
	if major != 2 {
		return major > 2
	}
	return minor >= 39
}
