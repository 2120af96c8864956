package home

import (
	"path/filepath"

	"kangentic/schema"
)

// Lock is held while a command reads or writes the journal, the outbox or the cache.
func (b Board) Lock() string { return b.path("lock") }

// Journal holds the events that are in no change file yet.
func (b Board) Journal() string { return b.path("journal") }

// DamagedJournal keeps bytes of the journal that fail their checksum. id tells such files apart.
func (b Board) DamagedJournal(id string) string { return b.path("journal.damaged-" + id) }

// Cache holds the folded tasks. It can be deleted at any time.
func (b Board) Cache() string { return b.path("cache.db") }

// FreeTasks remembers which tasks wait for nothing, on a board with many links. It may be deleted at any time.
func (b Board) FreeTasks() string { return b.path("free-tasks") }

// OutboxIndex lists the change files in the outbox.
func (b Board) OutboxIndex() string { return b.path("outbox", "index.jsonl") }

// OutboxFile is the outbox's copy of a path in the repository, which has forward slashes.
func (b Board) OutboxFile(path string) string { return b.path("outbox", filepath.FromSlash(path)) }

// Discarded is the copy of the events that one discard dropped.
func (b Board) Discarded(name string) string { return b.path("discarded", name+".yaml") }

// AttachmentCopy is a copy of an attachment under its own name, for people and agents to open.
func (b Board) AttachmentCopy(content schema.ContentHash, name string) string {
	return b.path("attachments", string(content)[:16], name)
}

// CommittedLayouts lists the versions of the layout file that kangentic itself has committed.
func (b Board) CommittedLayouts() string { return b.path("committed-layouts.json") }

// RemovalLedger holds what this clone knows of removed change files beyond what git's history says.
func (b Board) RemovalLedger() string { return b.path("removals.json") }

// RemovalCache holds the files that the latest tips have lost. It can be deleted at any time.
func (b Board) RemovalCache() string { return b.path("removals-cache.json") }

// IDFile holds the clone's id.
func (c Clone) IDFile() string { return c.path("clone.json") }

// Place holds the path at which the clone's git folder last was, by which a copy is told from the original.
func (c Clone) Place() string { return c.path("place") }

// PlaceLock is held while a copy becomes a clone of its own.
func (c Clone) PlaceLock() string { return c.path("place.lock") }

// CommitLock is held by a commit or a sync.
func (c Clone) CommitLock() string { return c.path("commit.lock") }

// CommitMarker exists while a commit is changing a checkout, and says what to tidy up after a crash.
func (c Clone) CommitMarker() string { return c.path("commit.json") }

// CommitGitLock is locked for as long as a git command of a commit or a sync runs. See repo.Tether.
func (c Clone) CommitGitLock() string { return c.path("commit.git") }

// CommitIndex is the git index from which a board commit is made. checkoutGitDir holds that checkout's HEAD.
func CommitIndex(checkoutGitDir string) string {
	return filepath.Join(checkoutGitDir, "kangentic-index")
}

// ConfigIncludePrefix is how the clone's git config names the state folder, when it includes a file from there.
const ConfigIncludePrefix = folderName + "/"

// UsualWorktreesDir is where the tasks' worktrees lie in the main checkout, if they cannot lie beside it.
const UsualWorktreesDir = ".gitboard/worktrees"
