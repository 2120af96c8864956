package changes

import (
	"context"
	"strings"
)

// Pager returns the shell command through which `git diff` would show its output. It is empty for none.
func (s *Service) Pager(ctx context.Context) string {
	args := []string{"var", "GIT_PAGER"}
	// This setting turns paging on or off, or takes the place of core.pager.
	own, _ := s.git(ctx, "config", "--type=bool-or-str", "--get", "pager.diff") // git fails if it is unset
	switch own {
	case "false":
		return ""
	case "true", "":
	default:
		args = append([]string{"-c", "core.pager=" + own}, args...)
	}
	pager, err := s.git(ctx, args...)
	if err != nil || strings.TrimSpace(pager) == "cat" {
		return ""
	}
	return pager
}
