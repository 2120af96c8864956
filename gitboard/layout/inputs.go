package layout

import "path/filepath"

// Inputs lists the files, besides git's, that a State follows from. Some may not exist.
func (s *State) Inputs() []string {
	board := paths(s.repo)
	files := []string{board.LayoutRecord()}
	for _, dir := range []string{s.repo.Checkout, s.repo.MainCheckout} {
		if dir != "" {
			files = append(files, filepath.Join(dir, board.LayoutFile()), filepath.Join(dir, board.LocalLayoutFile()))
		}
	}
	return files
}
