package adapters

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"kangentic/schema"
)

var probeTimeout = 45 * time.Second // a Node CLI on a busy machine

// errSlow is no reason to install a program again, or to look for it elsewhere.
var errSlow = errors.New("did not answer in time")

// program identifies one build of a program without running it.
type program struct {
	Format   int    `json:"format"`
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

type cachedVersion struct {
	program
	Version string `json:"version"`
}

// version asks a program for its version, once per build: a CLI can take a
// second to answer, and every start of a session needs the answer.
// An error's text follows the program's name.
func (c Catalog) version(ctx context.Context, path string, caps Capabilities) (string, error) {
	info, err := os.Stat(path)
	if err != nil || c.CacheDir == "" {
		return probe(ctx, path, caps)
	}
	build := program{
		Format:   schema.Format,
		Path:     realPath(path),
		Size:     info.Size(),
		Modified: info.ModTime().UnixNano(),
	}
	// A program that passed as one agent has not passed as another.
	hash := sha256.Sum256([]byte(string(caps.Name) + " " + path))
	file := filepath.Join(c.CacheDir, fmt.Sprintf("agent-%x.json", hash[:8]))

	var cached cachedVersion
	if readJSON(file, &cached) && cached.program == build {
		return cached.Version, nil
	}
	version, err := probe(ctx, path, caps)
	if err != nil {
		return "", err
	}
	_ = writeWiringJSON(file, cachedVersion{program: build, Version: version}) // failing costs only another probe
	return version, nil
}

func probe(ctx context.Context, path string, caps Capabilities) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, errSlow)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, caps.versionArgs...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if !succeeded(err) {
		if errors.Is(context.Cause(ctx), errSlow) {
			return "", errSlow
		}
		if ctx.Err() != nil {
			err = ctx.Err() // that is why it was killed
		}
		return "", fmt.Errorf("does not run (%s: %w)", strings.Join(caps.versionArgs, " "), err)
	}
	return versionIn(strings.TrimSpace(string(out)), caps)
}

// versionIn finds the version in what a program printed.
func versionIn(text string, caps Capabilities) (string, error) {
	line, _, _ := strings.Cut(text, "\n")
	line = schema.OneLine(strings.TrimSpace(line))
	if caps.versionPattern != "" {
		match := regexp.MustCompile(caps.versionPattern).FindStringSubmatch(text)
		if match == nil {
			return "", fmt.Errorf("is another program (it answers %.60q)", line)
		}
		return schema.OneLine(match[1]), nil
	}
	for word := range strings.FieldsSeq(line) {
		word = strings.TrimPrefix(word, "v")
		if strings.Contains(word, ".") && word[0] >= '0' && word[0] <= '9' {
			return strings.TrimSuffix(word, "."), nil
		}
	}
	return line, nil
}
