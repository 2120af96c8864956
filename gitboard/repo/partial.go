package repo

import "strings"

// LacksOldTrees reports whether r is a partial clone in which git would fetch each old commit's tree by itself.
func LacksOldTrees(r *Repo) bool {
	for _, remote := range r.Remotes() {
		if strings.Contains(r.config.last("remote."+string(remote)+".partialclonefilter"), "tree:") {
			return true
		}
	}
	return false
}
