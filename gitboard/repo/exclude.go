package repo

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kangentic/schema"
)

// Exclude makes git ignore the patterns in every checkout of this clone, through info/exclude.
func (r *Repo) Exclude(patterns ...string) error { return extendInfo(r, "exclude", patterns) }

// Unexclude takes patterns out of info/exclude.
func Unexclude(r *Repo, patterns ...string) error {
	before, err := readInfo(r, "exclude")
	if err != nil {
		return err
	}
	var after []byte
	for line := range bytes.Lines(before) {
		if !slices.Contains(patterns, string(bytes.TrimSpace(line))) {
			after = append(after, line...)
		}
	}
	if len(after) == len(before) {
		return nil
	}
	return os.WriteFile(infoFile(r, "exclude"), after, 0o666) // in place, which keeps its mode and a link to it
}

// SetAttributes adds lines to info/attributes, which outranks the .gitattributes of every checkout of this clone.
func SetAttributes(r *Repo, lines ...string) error { return extendInfo(r, "attributes", lines) }

// HasAttributes reports whether SetAttributes has added the lines.
func HasAttributes(r *Repo, lines ...string) (bool, error) {
	content, err := readInfo(r, "attributes")
	return len(schema.WithLines(content, lines...)) == len(content), err
}

func infoFile(r *Repo, name string) string { return filepath.Join(r.CommonDir, "info", name) }

func readInfo(r *Repo, name string) ([]byte, error) {
	content, err := os.ReadFile(infoFile(r, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read git's %s list: %w", name, err)
	}
	return content, nil
}

func extendInfo(r *Repo, name string, lines []string) error {
	path := infoFile(r, name)
	before, err := readInfo(r, name)
	if err != nil {
		return err
	}
	after := schema.WithLines(before, lines...)
	if len(after) == len(before) {
		return nil
	}
	// Appending keeps the file's mode, a link to it, and lines that another process adds meanwhile.
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("extend git's %s list: %w", name, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("extend git's %s list: %w", name, err)
	}
	_, err = file.Write(after[len(before):])
	return errors.Join(err, file.Close())
}
