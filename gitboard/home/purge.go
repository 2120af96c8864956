package home

// Purges lists the tasks that this clone knows to be purged.
func (b Board) Purges() string { return b.path("purged.json") }

// AttachmentCopies is the folder of every AttachmentCopy.
func (b Board) AttachmentCopies() string { return b.path("attachments") }
