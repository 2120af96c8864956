package home

// Pulls is where a clone keeps what it knows of pull requests.
type Pulls struct{ board Board }

// Pulls returns that part of the board's state.
func (b Board) Pulls() Pulls { return Pulls{board: b} }

// Statuses is the last known status of each linked pull request.
func (p Pulls) Statuses() string { return p.board.path("pull-requests.json") }

// Lock guards Statuses.
func (p Pulls) Lock() string { return p.board.path("locks", "pull-requests") }

// RefreshLock is held by the one command that asks the forge about them all.
func (p Pulls) RefreshLock() string { return p.board.path("locks", "pull-requests-refresh") }
