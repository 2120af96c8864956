package repo

import "strings"

// LacksOldTrees reports whether this is a partial clone in which git would fetch each old commit's tree by itself.
func (r *Repo) LacksOldTrees() bool {
	for _, remote := range r.Remotes() {
		if strings.Contains(r.config.last("remote."+string(remote)+".partialclonefilter"), "tree:") {
			return true
		}
	}
	return false
}
