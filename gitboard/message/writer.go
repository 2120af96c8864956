package message

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Writer writes commits that follow a team's rules and the repository's commit-msg hook.
type Writer struct {
	Repo   *repo.Repo
	Rules  Rules
	Author schema.Person
	// NoVerify skips the commit-msg hook.
	NoVerify bool
	// Checkout is where the hooks run, if not in the Repo's own.
	Checkout string
	// Index is the git index that holds the commit's files, if there is one. The prepare-commit-msg hook then runs
	// too, as for `git commit`.
	Index string
}

// RefusedError is the commit-msg hook's refusal of a message.
type RefusedError struct {
	Subject string
	Cause   error
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the message %q was not accepted: %v", e.Subject, e.Cause)
}

func (e *RefusedError) Unwrap() error { return e.Cause }

// Write stores a commit, signed if commit.gpgSign is on. It moves no ref.
func (w Writer) Write(ctx context.Context, commit repo.Commit, m Message) (repo.Hash, error) {
	text, err := w.Text(ctx, m)
	if err != nil {
		return "", err
	}
	return repo.CommitTree(ctx, w.Repo, commit, w.Author, text)
}

// Text returns the whole message, as the hooks leave it. A refusal wraps a *RefusedError.
func (w Writer) Text(ctx context.Context, m Message) (string, error) {
	text := w.Rules.Text(m, w.Author)
	// The file is not COMMIT_EDITMSG, which the person may have open in an editor.
	folder, err := os.MkdirTemp("", "kangentic-message-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	file := filepath.Join(folder, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(text+"\n"), 0o600); err != nil {
		return "", err
	}

	err = w.runHooks(ctx, file)
	if _, refused := errors.AsType[*repo.HookError](err); refused {
		return "", refusal(m, text, err)
	}
	if err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("read the message that git's hook left: %w", err)
	}
	if strings.TrimSpace(string(edited)) == "" {
		return "", refusal(m, text, errors.New("git's hook left it empty"))
	}
	return strings.TrimSpace(string(edited)), nil
}

func (w Writer) runHooks(ctx context.Context, file string) error {
	hook := repo.Hook{Dir: w.Checkout, Author: w.Author, Index: w.Index}
	if w.Index != "" {
		if err := repo.RunHook(ctx, w.Repo, hook, "prepare-commit-msg", file, "message"); err != nil {
			return err
		}
	}
	if w.NoVerify {
		return nil
	}
	return repo.RunHook(ctx, w.Repo, hook, "commit-msg", file)
}

func refusal(m Message, text string, cause error) error {
	subject, _, _ := strings.Cut(text, "\n")
	refused := &RefusedError{Subject: subject, Cause: cause}
	if m.Own != "" {
		return schema.Errorf("%w; give another with -m, or leave -m out and set commitMessage in %s",
			refused, schema.LayoutFile)
	}
	return schema.Errorf(`%w; set commitMessage (such as "chore: %s") or signOff in %s, `+
		"or pull if your team has set them, and then run %s; "+
		"or give this one commit a message with -m, if the command takes that",
		refused, schema.SummaryPlace, schema.LayoutFile, schema.OpApply.Action())
}
