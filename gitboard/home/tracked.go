package home

import "kangentic/schema"

// The paths in this file are relative to the top of a checkout, and have forward slashes, as in git.

// LayoutFile is the team's layout.
func (b Board) LayoutFile() string { return schema.LayoutFile }

// LocalLayoutFile holds one person's changes to the layout. Git normally ignores it.
func (b Board) LocalLayoutFile() string { return schema.LocalLayoutFile }

// ChangesDir is the folder of the change files.
func (b Board) ChangesDir() string { return schema.ChangesDir }

// AttachmentsDir is the folder of the files attached to tasks.
func (b Board) AttachmentsDir() string { return schema.AttachmentsDir }

// TrackedDir is the folder that holds those two.
func (b Board) TrackedDir() string { return BoardsDir }

// AttributesFile keeps git from converting the files in them.
func (b Board) AttributesFile() string { return b.TrackedDir() + "/.gitattributes" }
