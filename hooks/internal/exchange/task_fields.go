package exchange

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"kangentic/schema"
)

// readFields fills a task from JSON or front matter. One reader serves both, so a key means the same in each.
func (b *Batch) readFields(t *task, f *fields) error {
	t.name = f.text("id")
	t.Title = f.text("title", "name")
	t.Description = f.prose("description", "body")
	t.IsWorkflow = f.flag("isworkflow")
	t.Workflow = schema.TaskID(f.text("workflow"))
	t.Skip = f.list("skip")
	t.Assignee = strings.Join(f.texts(f.items("assignee", "assignees")), ", ")
	for _, label := range slices.Concat(f.list("labels", "label"), f.list("tags", "tag")) {
		t.Labels = append(t.Labels, schema.Label(label))
	}
	t.waitsFor = slices.Concat(f.list("after"), f.list("dependencies", "dependson"), f.list("blockedby"))
	t.parent = f.text("parenttaskid", "parent")
	t.CreatedAt = f.time("createdat", "createddate", "created", "date")
	t.UpdatedAt = cmp.Or(f.time("updatedat", "updateddate", "updated"), t.CreatedAt)
	t.position = f.text("position")
	t.ordinal = f.number("ordinal", "order")
	// A task with a branch has begun. That work stays in its own repository, and its base with it.
	base := f.text("base")
	if f.text("branch") == "" {
		t.Base = schema.Branch(base)
	}
	pull, err := schema.ParsePullRequest(cmp.Or(f.list("pullrequest", "closedbypullrequestsreferences")...))
	t.PullRequest = pull
	f.fail(err)
	readStatus(t, f)
	b.readPriority(t, f)
	b.readPins(t, f)
	b.readComments(t, f)
	b.readAttachments(t, f)
	readDetails(t, f)
	// These describe the board or the clone that the task came from.
	f.drop("headingfor", "pullrequeststatus", "waitsfor", "deleterequest", "shortid", "blocked", "behind", "worktree", "session", "overridden")
	for _, key := range f.unreadKeys() {
		b.ignored[key] = true
	}
	return f.err
}

func readStatus(t *task, f *fields) {
	t.Column = f.text("column", "status", "state")
	t.Backlog = f.flag("backlog")
	t.BlockedReason = f.text("blockedreason")
	stage := fold(f.text("stage"))
	reason := fold(f.text("statereason"))
	t.Canceled = f.flag("cancelled", "canceled") || stage == "cancelled" || reason == "notplanned" || reason == "duplicate"
	closed := f.flag("closed", "done", "completed")
	closedAt := f.time("closedat")
	if t.Column == "" && (closed || t.Canceled || reason == "completed" || !closedAt.IsZero() && reason != "reopened") {
		t.Column = "Closed"
	}
}

func (b *Batch) readPriority(t *task, f *fields) {
	typed := f.text("priority")
	priority, err := schema.ParsePriority(typed)
	if err != nil {
		priority = map[string]schema.Priority{
			"critical": schema.PriorityUrgent, "highest": schema.PriorityUrgent, "blocker": schema.PriorityUrgent, "p0": schema.PriorityUrgent,
			"p1": schema.PriorityHigh, "normal": schema.PriorityMedium, "p2": schema.PriorityMedium, "lowest": schema.PriorityLow, "p3": schema.PriorityLow,
		}[fold(typed)]
	}
	t.Priority = cmp.Or(priority, schema.PriorityNone)
	switch {
	case priority != "":
	case t.lenient: // Backlog.md lets a project name its own
		t.details = append(t.details, "- Priority: "+typed)
		b.doubts.add("a priority that the board does not have is kept in the description", fmt.Sprintf("%s has %q", t.where, typed))
	default:
		f.fail(err)
	}
}

func (b *Batch) readPins(t *task, f *fields) {
	key, value := f.take("pins")
	f.within(key, value, "pins", func(pins *fields) {
		t.Pins = schema.Pins{}
		for _, pin := range schema.AllPins() {
			if value := pins.text(fold(string(pin))); value != "" {
				t.Pins[pin] = value
			}
		}
		for _, unknown := range pins.unreadKeys() {
			b.ignored["pins."+unknown] = true
		}
	})
}

func (b *Batch) readComments(t *task, f *fields) {
	key, items := f.items("comments")
	for _, item := range items {
		if _, isList := f.values[key].([]any); !isList && strings.Trim(fmt.Sprint(item), digits) == "" {
			return // only their number
		}
		f.within(key, item, "text", func(inner *fields) {
			if comment := readComment(inner); strings.TrimSpace(comment.Text) != "" {
				t.Comments = append(t.Comments, comment)
			} else {
				b.doubts.add("a comment with no text is left out", t.where)
			}
		})
	}
}

func readComment(f *fields) schema.PortableComment {
	// GitHub has no login for a deleted account, and shows it as "ghost".
	named := f.has("author")
	comment := schema.PortableComment{Author: f.text("author", "user"), Text: f.prose("text", "body"), At: f.time("at", "createdat", "created", "date")}
	if named && comment.Author == "" {
		comment.Author = "ghost"
	}
	return comment
}

// readAttachments never opens a path that a file names: that would let it pick what to put on the team's board.
func (b *Batch) readAttachments(t *task, f *fields) {
	key, items := f.items("attachments")
	for _, item := range items {
		f.within(key, item, "name", func(inner *fields) {
			attachment := schema.PortableAttachment{Name: inner.prose("name"), Hash: schema.ContentHash(inner.text("sha256"))}
			var err error
			encoded := inner.text("content")
			switch {
			case encoded != "" || attachment.Hash == schema.HashContent(nil):
				attachment.Content, err = base64.StdEncoding.DecodeString(encoded)
			case t.file != "" && attachment.Hash.Valid():
				attachment.Content, err = readExportedAttachment(t.where, attachment)
			}
			hash := schema.HashContent(attachment.Content)
			switch {
			case err != nil:
				inner.failf("the content of %q cannot be read: %w", attachment.Name, err)
			case attachment.Content == nil:
				b.doubts.add("an attachment that comes without its content is left out", fmt.Sprintf("%s has %q", t.where, attachment.Name))
			case len(attachment.Content) > schema.MaxAttachmentBytes:
				inner.failf("%q is over the limit of 25 MiB; remove it", attachment.Name)
			case cmp.Or(attachment.Hash, hash) != hash:
				inner.failf("the content of %q does not match its sha256; export it again", attachment.Name)
			default:
				attachment.Hash = hash
				t.Attachments = append(t.Attachments, attachment)
			}
		})
	}
}

func readDetails(t *task, f *fields) {
	for _, detail := range [][]string{
		{"Type", "type", "issuetype"}, {"Project", "project"}, {"Milestone", "milestone"}, {"Due", "duedate", "due"},
		{"Reported by", "reporter", "author", "user"}, {"References", "references"}, {"Documentation", "documentation"},
		{"Modified files", "modifiedfiles"}, {"Source", "htmlurl", "url"},
	} {
		key, items := f.items(detail[1:]...)
		var values []string
		for _, item := range items {
			f.within(key, item, "name", func(inner *fields) { values = append(values, inner.text("login", "name", "title")) })
		}
		if text := strings.Join(values, ", "); text != "" && text != "app/" { // gh's name for a deleted account
			t.details = append(t.details, "- "+detail[0]+": "+text)
		}
	}
}
