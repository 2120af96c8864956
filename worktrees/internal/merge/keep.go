package merge

import (
	"maps"

	"kangentic/gitboard/repo"
)

// Spoiled returns base's version of each of its change files and attachments that a later commit has removed or edited.
func Spoiled(git *repo.Repo, base, later repo.Hash) (map[string]repo.Hash, error) {
	files, err := Merger{Git: git}.boardDiff(later, base)
	maps.DeleteFunc(files, func(_ string, inBase repo.Hash) bool { return inBase == "" })
	return files, err
}
